#include "support/datasets.hpp"
#include "support/failures.hpp"
#include "support/files.hpp"
#include "support/scratch_folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <random>
#include <span>

using namespace test;

namespace {

struct binary_files : scratch_folder {
  sf::context ctx = make_context();
  std::string out = path("out");
};

#pragma pack(push, 1)
struct packed_sample {
  std::uint8_t channel;
  std::uint16_t low : 4;
  std::uint16_t high : 12;
  std::int32_t level;
};
#pragma pack(pop)

struct with_name {
  char name[4];
  float weight;
};

struct with_pointer {
  char name[4];
  const char* more;
};

static_assert(sf::detail::pointer_free<with_name> && sf::detail::pointer_free<std::chrono::sys_days>);
static_assert(!sf::detail::pointer_free<with_pointer> && !sf::detail::pointer_free<std::string_view> &&
              !sf::detail::pointer_free<std::array<std::span<int>, 2>> && !sf::detail::pointer_free<int*>);

using entry = std::pair<std::string, std::optional<std::vector<double>>>;

std::vector<entry> random_entries(std::mt19937_64& random, std::size_t count, std::size_t longest) {
  std::vector<entry> entries(count);
  for (auto& [text, numbers] : entries) {
    text.assign(random() % longest, static_cast<char>(random()));
    if (random() % 3 != 0) numbers.emplace(random() % 4, static_cast<double>(random()) / 7);
  }
  return entries;
}

std::vector<entry> entries_in(const sf::context& ctx, const std::string& path,
                              std::optional<number> partitions = {}) {
  return sf::objectFile<entry>(ctx, path, partitions) | sf::collect;
}

template <int>
struct sealed {
  int value;
};

/// Makes a descriptor standard input while it lives.
class redirected_input {
 public:
  explicit redirected_input(int descriptor) {
    REQUIRE(::dup2(descriptor, STDIN_FILENO) == STDIN_FILENO);
    ::close(descriptor);
  }
  redirected_input(const redirected_input&) = delete;
  redirected_input& operator=(const redirected_input&) = delete;
  ~redirected_input() {
    ::dup2(before_, STDIN_FILENO);
    ::close(before_);
  }

 private:
  int before_ = ::dup(STDIN_FILENO);
};

}  // namespace

template <int N>
struct stagefuse::serializer<sealed<N>> {
  static void write(auto& out, const sealed<N>& record) { out.write(record.value); }
  static sealed<N> read(stagefuse::byte_reader& in) { return {in.read<int>()}; }
};

TEST_CASE_METHOD(binary_files, "binary records are the same at every split and block size") {
  std::string bytes;
  std::vector<int> expected;
  for (char i = 0; i < 9; ++i) {
    bytes += {i, '\x21', '\0', '\0', i, '\0', '\0'};
    expected.push_back(i + 1 + 2 + 256 * i);
  }
  write("in/a", bytes.substr(0, 35));
  write("in/b", "");
  write("in/c", bytes.substr(35));
  const auto total = [](const packed_sample& sample) {
    return sample.channel + sample.low + sample.high + sample.level;
  };
  for (const number block : {1, 10, 4096}) {
    const sf::context reading = make_context({.tuning = {.read_block_bytes = block}});
    for (number partitions = 1; partitions <= 64; ++partitions) {
      CHECK((sf::binaryRecords<packed_sample>(reading, path("in"), partitions) | sf::map(total) |
             sf::collect) == expected);
      CHECK(last_job(reading).stages.back().input_bytes == 63);
    }
  }
  const std::vector<packed_sample> samples = sf::binaryRecords<packed_sample>(ctx, path("in")) | sf::collect;
  CHECK((sf::parallelize(ctx, samples) | sf::map(total) | sf::collect) == expected);
}

TEST_CASE_METHOD(binary_files, "a file that ends within a binary record is an error, compressed or not") {
  for (const sf::compression packing : compressions()) {
    const auto count_in = [&](const std::string& line) {
      spread(ctx, strings{line}, 1) | sf::saveAsTextFile(out, {true, packing});
      return sf::binaryRecords<with_name>(ctx, out, 3) | sf::count;
    };
    CHECK(count_in("fifteen letters") == 2);
    CHECK_FAILS(sf::io_error, "its 13 bytes are not a whole number of 8-byte records",
                count_in("twelve bytes"));
  }
}

TEST_CASE_METHOD(binary_files, "objects read back equal, in any layout and compression") {
  std::mt19937_64 random(11);
  for (const number partitions : partition_counts) {
    const std::vector<entry> entries = random_entries(random, random() % 50, 600);
    for (const sf::compression packing : compressions()) {
      for (const bool single : {false, true}) {
        const std::string target =
            single ? path("one") + std::string(sf::detail::extension_of(packing)) : out;
        spread(ctx, entries, partitions) | sf::saveAsObjectFile(target, {true, packing, single});
        CHECK((entries_in(ctx, target) == entries));
        CHECK((entries_in(ctx, target, 100) == entries));
      }
    }
  }
}

TEST_CASE_METHOD(binary_files, "a large object file is shared among tasks, and so is a checkpoint") {
  std::mt19937_64 random(13);
  const std::vector<entry> entries = random_entries(random, 500, 20'000);
  const sf::dataset<entry> kept = spread(ctx, entries, 3) | sf::checkpoint(path("kept"));
  kept | sf::saveAsObjectFile(out, {.single_file = true});
  CHECK(last_job(ctx).stages.back().output_bytes == std::ssize(bytes_in(out)));
  for (const std::string& file : {out, path("kept/checkpoint-0")}) {
    CHECK((entries_in(ctx, file, 3) == entries));
    const sf::stage_report stage = last_job(ctx).stages.back();
    REQUIRE(stage.tasks.size() == 3);
    for (const sf::task_report& task : stage.tasks) CHECK(task.input_records > 0);
  }
}

TEST_CASE_METHOD(binary_files, "an object file with any byte changed, or cut anywhere, is an io_error") {
  std::mt19937_64 random(17);
  spread(ctx, random_entries(random, 4, 10), 1) | sf::saveAsObjectFile(out, {.single_file = true});
  const std::string good = bytes_in(out);
  for (std::size_t at = 0; at < good.size(); ++at) {
    CAPTURE(at);
    for (const char change : {'\x01', '\x80'}) {
      std::string damaged = good;
      damaged[at] = static_cast<char>(damaged[at] ^ change);
      CHECK_FAILS(sf::io_error, out, entries_in(ctx, write("out", damaged)));
    }
    CHECK_FAILS(sf::io_error, out, entries_in(ctx, write("out", good.substr(0, at))));
  }
}

TEST_CASE_METHOD(binary_files, "an object file of another type is an io_error") {
  using saved = std::tuple<std::chrono::seconds, sealed<1>>;
  std::vector{saved{std::chrono::seconds(5), {7}}} | sf::saveAsObjectFile(out);
  CHECK(std::get<1>(sf::objectFile<saved>(ctx, out) | sf::first).value == 7);
  CHECK_FAILS(sf::io_error, "holds records of type (chrono64,custom), not (string,optional<vector<f64>>)",
              entries_in(ctx, out));
  CHECK_FAILS(sf::io_error, "another type",
              sf::objectFile<std::tuple<std::chrono::milliseconds, sealed<1>>>(ctx, out) | sf::count);
  CHECK_FAILS(sf::io_error, "another type",
              sf::objectFile<std::tuple<std::chrono::seconds, sealed<2>>>(ctx, out) | sf::count);
}

TEST_CASE_METHOD(binary_files, "standard input gives lines as they arrive, and only once") {
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  const redirected_input input(ends[0]);
  REQUIRE(::write(ends[1], "a\r\nb\nc\n", 7) == 7);
  const sf::dataset<std::string> lines = sf::standardInput(ctx);
  CHECK((lines | sf::take(3)) == strings{"a", "b", "c"});  // though the pipe is still open
  ::close(ends[1]);
  CHECK_FAILS(sf::io_error, "again", records_of(lines));
  CHECK_FAILS(sf::io_error, "cannot read standard input again", records_of(sf::standardInput(ctx)));
}

TEST_CASE_METHOD(binary_files, "standard input that is a file is read from where it stands") {
  const redirected_input input(::open(write("in", "read\nb\nc").c_str(), O_RDONLY));
  REQUIRE(::lseek(STDIN_FILENO, 5, SEEK_SET) == 5);
  CHECK(records_of(sf::standardInput(ctx)) == strings{"b", "c"});
  CHECK_FAILS(sf::io_error, "again", records_of(sf::standardInput(ctx)));
  REQUIRE(::lseek(STDIN_FILENO, 0, SEEK_SET) == 0);
  CHECK(records_of(sf::standardInput(ctx)) == strings{"read", "b", "c"});
}
