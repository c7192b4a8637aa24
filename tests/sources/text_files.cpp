#include "support/datasets.hpp"
#include "support/failures.hpp"
#include "support/scratch_folder.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <filesystem>
#include <thread>

using namespace std::literals;
using namespace test;

namespace {

using named_texts = std::vector<std::pair<std::string, std::string>>;

const std::string byte_order_mark = "\xEF\xBB\xBF";

strings read_lines(const sf::context& ctx, const sf::paths& input, std::optional<number> partitions = {}) {
  return sf::textFile(ctx, input, partitions) | sf::collect;
}

named_texts read_whole(const sf::context& ctx, const sf::paths& input) {
  return sf::wholeTextFiles(ctx, input) | sf::collect;
}

/// Reads `bytes` at every split size and several block sizes.
void check_every_split(const std::string& bytes, const strings& expected) {
  const scratch_folder folder;
  const std::string path = folder.write("text", bytes);
  for (const number block : {1, 2, 3, 16, 4096}) {
    const sf::context ctx = make_context({.tuning = {.read_block_bytes = block}});
    for (number partitions = 1; partitions <= std::ssize(bytes) + 1; ++partitions) {
      CAPTURE(bytes, block, partitions);
      REQUIRE(read_lines(ctx, path, partitions) == expected);
      if (!bytes.empty()) REQUIRE(last_job(ctx).stages.at(0).input_bytes == std::ssize(bytes));
    }
  }
}

class descriptor_limit {
 public:
  explicit descriptor_limit(rlim_t most) {
    REQUIRE(::getrlimit(RLIMIT_NOFILE, &before_) == 0);
    const rlimit lowered{most, before_.rlim_max};
    REQUIRE(::setrlimit(RLIMIT_NOFILE, &lowered) == 0);
  }
  ~descriptor_limit() { ::setrlimit(RLIMIT_NOFILE, &before_); }

 private:
  rlimit before_{};
};

}  // namespace

TEST_CASE("textFile gives the same lines wherever splits and blocks fall") {
  check_every_split("a\r\nbb\r\n\r\nc", {"a", "bb", "", "c"});
  check_every_split("a\rb\r\r\n\n\r", {"a", "b", "", "", ""});
  check_every_split("", {});
  check_every_split("\n", {""});
  dice random(1);
  for (int round = 0; round < 12; ++round) {
    const std::string text = random_text(random, 30, round % 2 == 0 ? "\r\nx"sv : "\r\nabcdefghijk\0\xff"sv);
    check_every_split(text, lines_in(text));
  }
}

TEST_CASE("textFile drops each file's leading byte-order mark, and no other") {
  check_every_split(byte_order_mark + "id\n" + byte_order_mark + "x", {"id", byte_order_mark + "x"});
  check_every_split(byte_order_mark + "\n", {""});
  check_every_split(byte_order_mark, {});
  const scratch_folder folder;
  folder.write("a", byte_order_mark + "1\n");
  folder.write("b", byte_order_mark + "2\n");
  CHECK(read_lines(make_context({.parallelism = 1}), folder.path()) == strings{"1", "2"});
}

TEST_CASE("a line may be longer than a block and than a split") {
  const scratch_folder folder;
  const strings lines{"a", std::string(700'000, 'x'), "b"};
  CHECK(read_lines(make_context(), folder.write("long", "a\n" + lines[1] + "\r\nb"), 9) == lines);
}

TEST_CASE("by default, small files share partitions and large ones are cut") {
  const scratch_folder folder;
  const sf::context ctx = make_context({.parallelism = 2});
  for (int i = 0; i < 10; ++i) folder.write("small/" + std::to_string(i), "line\n");
  CHECK(read_lines(ctx, folder.path("small")) == strings(10, "line"));
  CHECK(last_job(ctx).stages.back().tasks.size() == 2);

  std::string large;
  while (large.size() < 9'000'000) large += std::to_string(large.size()) + std::string(1000, '.') + "\n";
  CHECK((read_lines(ctx, folder.write("large", large)) == lines_in(large)));
  CHECK(last_job(ctx).stages.back().tasks.size() == 2);
}

TEST_CASE("wholeTextFiles gives each path with every byte, empty files too") {
  const scratch_folder folder;
  const std::string odd = byte_order_mark + "a\r\n\0\xff"s;
  const named_texts expected{
      {folder.write("a", odd), odd}, {folder.write("b", ""), ""}, {folder.write("c", "c"), "c"}};
  CHECK(read_whole(make_context(), folder.path()) == expected);
}

TEST_CASE("a partition of wholeTextFiles takes files until it holds its share of the bytes") {
  const scratch_folder folder;
  char name = 'a';
  for (const std::size_t size : {4U, 5U, 1U, 20U, 9U, 1U})
    folder.write(std::string{name++}, std::string(size, 'x'));
  const sf::context ctx = make_context();
  CHECK((sf::wholeTextFiles(ctx, folder.path(), 4) | sf::collect).size() == 6);
  numbers bytes;
  for (const auto report = last_job(ctx); const auto& task : report.stages.back().tasks)
    bytes.push_back(task.input_bytes);
  CHECK(bytes == numbers{10, 20, 10});
}

TEST_CASE("a bad number is reported with its file, line and column") {
  const scratch_folder folder;
  const std::string path = folder.write("numbers", "a,1\r\nb,2\rc,3\ndd,12x\ne,5\n");
  const std::string expected = "\"12x\" is not a valid integer, in \"" + path + "\" at line 4, column 4";
  const auto read =
      sf::map([](std::string_view line) { return sf::parse<int>(sf::fields<2>(line, ',')[1]); });
  const sf::context ctx = make_context({.tuning = {.read_block_bytes = 5}});
  for (const number partitions : partition_counts)
    CHECK_FAILS(sf::parse_error, expected, sf::textFile(ctx, path, partitions) | read | sf::count);
  CHECK_FAILS(sf::parse_error, expected,
              sf::wholeTextFiles(ctx, path) | sf::values | sf::flatMap(sf::lines) | read | sf::count);
  CHECK(read_lines(ctx, path).size() == 5);
}

TEST_CASE("a file that shrinks while it is read is an error that names it") {
  const scratch_folder folder;
  const std::string path = folder.write("shrinking", std::string(1000, '\n'));
  const sf::context ctx = make_context({.tuning = {.read_block_bytes = 16}});
  const strings earlier = read_lines(ctx, path, 1);
  const auto truncate = [&](std::string_view) { std::filesystem::resize_file(path, 100); };
  CHECK_FAILS(sf::io_error, path + "\": it was cut short",
              sf::textFile(ctx, path, 1) | sf::foreach (truncate));
  CHECK(earlier == strings(1000, ""));
  CHECK(read_lines(ctx, path).size() == 100);
}

TEST_CASE("5,000 files are read within 64 descriptors") {
  const scratch_folder folder;
  for (int i = 0; i < 5000; ++i) folder.write(std::to_string(i), "x");
  const descriptor_limit limit(64);
  const sf::context ctx = make_context({.threads = 8});
  CHECK(read_lines(ctx, folder.path()).size() == 5000);
  CHECK(read_whole(ctx, folder.path()).size() == 5000);
}

// Each rank would make the pipe, and write to it.
TEST_CASE("a named pipe is read once, and a second action says so", "[one_process]") {
  const scratch_folder folder;
  const std::string path = folder.path("pipe");
  REQUIRE(::mkfifo(path.c_str(), 0600) == 0);
  const std::jthread writer([&] { std::ofstream(path) << "c\na\nb\n"; });
  const auto lines = sf::textFile(make_context(), path, 4);
  CHECK((lines | sf::collect) == strings{"c", "a", "b"});
  CHECK_FAILS(sf::io_error, "it is a pipe", lines | sf::collect);
}

#ifdef __linux__
// Each process sees a /proc of its own.
TEST_CASE("files that misstate their size are read to their real end", "[one_process]") {
  const sf::context ctx = make_context();
  for (const char* path : {"/proc/version", "/sys/devices/system/cpu/online"}) {
    std::string line;
    if (!std::getline(std::ifstream(path), line)) {
      WARN("this system has no " << path);
      continue;
    }
    CHECK(read_lines(ctx, path, 3) == strings{line});
    CHECK(read_whole(ctx, path) == named_texts{{path, line + "\n"}});
  }
}

// Each process sees a /proc of its own.
TEST_CASE("a file that opens but cannot be read is an error, and the next job works", "[one_process]") {
  const sf::context ctx = make_context();
  // Nothing is mapped at address 0, so the first read fails even for root.
  CHECK_FAILS(sf::io_error, "cannot read \"/proc/self/mem\": ", read_lines(ctx, "/proc/self/mem"));
  CHECK_FAILS(sf::io_error, "cannot read \"/proc/self/mem\": ", read_whole(ctx, "/proc/self/mem"));
  const scratch_folder folder;
  CHECK(read_lines(ctx, folder.write("good", "x")) == strings{"x"});
}
#endif
