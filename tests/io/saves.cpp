#include "support/datasets.hpp"
#include "support/failures.hpp"
#include "support/files.hpp"
#include "support/scratch_folder.hpp"

#include <sys/stat.h>

#include <iostream>
#include <locale>
#include <random>
#include <sstream>

using namespace test;
namespace fs = std::filesystem;

namespace {

using lines = sf::dataset<std::string>;

struct saving : scratch_folder {
  /// `hook` sees each record before it is saved.
  lines of(
      const strings& records, number partitions = 1,
      std::function<void(const std::string&)> hook = [](const std::string&) {}) const {
    return spread(ctx, records, partitions) | sf::filter([hook = std::move(hook)](const std::string& record) {
             hook(record);
             return true;
           });
  }

  folder_contents everything() const { return files_under(path()); }

  sf::context ctx = make_context();
  std::string out = path("out");
};

void save(const lines& input, const std::string& path, sf::save_options settings = {}) {
  input | sf::saveAsTextFile(path, std::move(settings));
}

strings random_lines(std::mt19937_64& random, std::size_t count, std::size_t longest) {
  strings result(count);
  for (std::string& line : result) {
    line.resize(random() % longest);
    for (char& byte : line) byte = static_cast<char>(14 + random() % 200);
  }
  return result;
}

std::string joined(const strings& records) {
  std::string text;
  for (const std::string& record : records) text += record + "\n";
  return text;
}

/// Stands in for standard output while it lives.
class captured_output : public std::stringbuf {
 public:
  explicit captured_output(std::ios::openmode mode = std::ios::out) : std::stringbuf(mode) {}
  ~captured_output() override { std::cout.rdbuf(before_); }

 private:
  std::streambuf* before_ = std::cout.rdbuf(this);
};

struct decimal_comma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
};

class working_directory {
 public:
  explicit working_directory(const fs::path& path) { current_path(path); }
  working_directory(const working_directory&) = delete;
  working_directory& operator=(const working_directory&) = delete;
  ~working_directory() { current_path(before_); }

 private:
  fs::path before_ = fs::current_path();
};

}  // namespace

TEST_CASE_METHOD(saving, "a save has a part for each partition and a marker, and reports what it wrote") {
  save(of({"x", "y", "zz"}, 4), path("new/out/"));
  CHECK(files_under(path("new")) == folder_contents{{"out/_SUCCESS", ""},
                                                    {"out/part-00000", ""},
                                                    {"out/part-00001", "x\n"},
                                                    {"out/part-00002", "y\n"},
                                                    {"out/part-00003", "zz\n"}});
  CHECK(last_job(ctx).stages.back().output_records == 3);
  CHECK(last_job(ctx).stages.back().output_bytes == 7);
}

TEST_CASE_METHOD(saving, "a dataset with no partitions is saved too") {
  save(sf::emptyDataset<std::string>(ctx), out);
  save(sf::emptyDataset<std::string>(ctx), path("one"), {.single_file = true});
  CHECK(everything() == folder_contents{{"one", ""}, {"out/_SUCCESS", ""}});
}

TEST_CASE("parts sort in order even past 100,000") {
  CHECK(sf::detail::file_names("d", "t", ".csv", 100'000).part(7).name == "t/part-00007.csv");
  CHECK(sf::detail::file_names("d", "t", ".csv", 100'001).part(7).name == "t/part-000007.csv");
}

TEST_CASE_METHOD(saving, "numbers are saved in full whatever the locale, and tuples as in Scala") {
  const std::vector records{std::tuple{1234567.891, std::pair{'a', true}, std::int8_t{-5}}};
  const std::locale before = std::locale::global(std::locale(std::locale(), new decimal_comma));
  records | sf::saveAsTextFile(out, {.single_file = true});
  CHECK(sf::parse<double>("1.5") == 1.5);
  std::locale::global(before);
  CHECK(bytes_in(out) == "(1234567.891,(a,true),-5)\n");
}

TEST_CASE_METHOD(saving, "lines read back equal, in any layout and compression") {
  std::mt19937_64 random(7);
  for_each_layout([&](const sf::context& layout, number partitions) {
    const strings records = random_lines(random, random() % 300, partitions == 2 ? 4000 : 40);
    for (const sf::compression packing : compressions()) {
      for (const bool single : {false, true}) {
        const std::string target =
            single ? path("one") + std::string(sf::detail::extension_of(packing)) : out;
        save(spread(layout, records, partitions), target, {true, packing, single});
        CHECK((records_of(sf::textFile(layout, target)) == records));
      }
    }
  });
}

#ifdef STAGEFUSE_WITH_ZLIB
TEST_CASE_METHOD(saving, "the names of compressed files agree with their bytes") {
  save(of({"a"}), out, {.compression = sf::compression::gzip});
  save(of({"a"}), path("one.gz"), {.single_file = true});
  CHECK(bytes_in(path("out/part-00000.gz")).starts_with("\x1f\x8b"));
  CHECK(bytes_in(path("one.gz")) == bytes_in(path("out/part-00000.gz")));
  CHECK_FAILS(sf::io_error, "its name must end in .gz",
              save(of({"a"}), path("two"), {.compression = sf::compression::gzip, .single_file = true}));
  CHECK_FAILS(sf::io_error, ".xz files are not supported",
              save(of({"a"}), path("two.xz"), {.single_file = true}));
}
#endif

TEST_CASE_METHOD(saving, "an existing target is an error before anything runs, even an empty folder") {
  fs::create_directory(out);
  CHECK_FAILS(sf::io_error, out + "\": it already exists", save(of({"a"}), out));
  CHECK(ctx.jobs().empty());
  CHECK(everything() == folder_contents{{"out/", ""}});
}

TEST_CASE_METHOD(saving, "a target that appears while the job runs is not replaced") {
  for (const bool single : {false, true}) {
    CHECK_FAILS(
        sf::io_error, "it already exists",
        save(of({"a"}, 1, [&](const auto&) { write("out", "theirs"); }), out, {.single_file = single}));
    CHECK(everything() == folder_contents{{"out", "theirs"}});
    fs::remove(out);
  }
}

TEST_CASE_METHOD(saving, "overwriting five parts with two leaves two, though the job reads the five") {
  save(of({"a", "b", "c", "d", "e"}, 5), out);
  fs::permissions(out, fs::perms::owner_all);
  save(sf::textFile(ctx, out, 5) | sf::coalesce(2), out, {.overwrite = true, .sync = true});
  CHECK(everything() ==
        folder_contents{{"out/_SUCCESS", ""}, {"out/part-00000", "a\nb\n"}, {"out/part-00001", "c\nd\ne\n"}});
  CHECK(fs::status(out).permissions() == fs::perms::owner_all);
}

TEST_CASE_METHOD(saving, "a job that fails midway leaves nothing, or the old output, and a rerun works") {
  const strings records{"a", "b", "c", "d"};
  const lines failing = of(records, 4, [](const std::string& record) {
    if (record == "c") throw std::domain_error("c");
  });
  for (const bool single : {false, true}) {
    CHECK_THROWS_AS(save(failing, out, {.single_file = single}), std::domain_error);
    CHECK(everything().empty());
    save(of(records, 4), out, {.single_file = single});
    const folder_contents before = everything();
    CHECK_THROWS_AS(save(failing, out, {.overwrite = true, .single_file = single}), std::domain_error);
    CHECK(everything() == before);
    fs::remove_all(out);
  }
}

TEST_CASE_METHOD(saving, "a save leaves alone the draft of another that is still running") {
  const sf::context other = make_context();
  const auto interrupt = [&](const auto&) {
    save(spread(other, strings{"inner"}, 1), out, {.single_file = true});
  };
  save(of({"outer"}, 1, interrupt), out, {.overwrite = true, .single_file = true});
  CHECK(everything() == folder_contents{{"out", "outer\n"}});
}

TEST_CASE_METHOD(saving,
                 "overwrite spares the working directory, links, devices, and folders named as files") {
  write("home/work/notes", "keep");
  fs::create_directory_symlink("home", path("link"));
  REQUIRE(::mkfifo(path("pipe").c_str(), 0600) == 0);
  const folder_contents before = everything();
  const working_directory inside(path("home/work"));
  const auto overwrite = [&](const std::string& target, bool single = false) {
    save(of({"a"}), target, {.overwrite = true, .single_file = single});
  };
  for (const std::string& target : strings{"../work", "../../home/", path("home"), path("link/work")})
    CHECK_FAILS(sf::io_error, "it is or holds the working directory", overwrite(target));
  for (const char* target : {".", "./", "..", "../work/."})
    CHECK_FAILS(sf::io_error, "a name of its own", overwrite(target));
  CHECK_FAILS(sf::io_error, "the path is empty", overwrite(""));
  CHECK_FAILS(sf::io_error, "it is a link", overwrite(path("link/")));
  CHECK_FAILS(sf::io_error, "it is a pipe or device", overwrite(path("pipe"), true));
  CHECK_FAILS(sf::io_error, "a single file never replaces one", overwrite(path("home"), true));
  CHECK_FAILS(sf::io_error, "cannot end with a slash", overwrite("new/", true));
  CHECK_FAILS(sf::io_error, "\"notes/out\": Not a directory", overwrite("notes/out"));
  CHECK(everything() == before);
  overwrite("relative", true);
  CHECK(bytes_in(path("home/work/relative")) == "a\n");
}

TEST_CASE_METHOD(saving,
                 "bytes that wait for their turn go to disk past either limit, and keep their order") {
  const bool by_limit = GENERATE(true, false);
  const sf::context tight = make_context({.memory_limit = (by_limit ? 4 : 400) << 20});
  std::mt19937_64 random(3);
  const strings pieces = random_lines(random, 30, 800'000);
  std::string written;
  const auto take = [&](std::string_view bytes) { written += bytes; };
  sf::detail::ordered_writer writer(3, take, (by_limit ? 400 : 1) << 20);

  // One real task plays three, in an order that no scheduler would promise.
  sf::detail::action run("test", sf::range(tight, 0, 1, 1, 1));
  run.run({0, 1}, [&](sf::detail::task& work) {
    const auto play = [&](std::size_t index, std::size_t first, std::size_t last) {
      work.index = index;
      for (std::size_t i = first; i < last; ++i) writer.write(pieces[i] + "\n", work);
      if (last % 10 == 0) writer.finish(work);
    };
    play(2, 20, 30);
    play(1, 10, 15);
    play(0, 0, 10);
    play(1, 15, 20);
    work.index = 0;
  });
  CHECK((written == joined(pieces)));
  CHECK(last_job(tight).stages.back().spilled_bytes > 0);
}

TEST_CASE("standard output gets the lines in order, in their place among the program's own") {
  std::mt19937_64 random(5);
  const strings records = random_lines(random, 5000, 20);
  for_each_layout([&](const sf::context& ctx, number partitions) {
    std::string printed;
    {
      const captured_output output;
      std::cout << "before\n";
      spread(ctx, records, partitions) | sf::saveToStandardOutput;
      std::cout << "after\n";
      printed = output.str();
    }
    CHECK((printed == "before\n" + joined(records) + "after\n"));
  });
}

TEST_CASE_METHOD(saving, "standard output that takes nothing is an error") {
  const auto print = [&] {
    const captured_output read_only(std::ios::in);
    of({"a"}) | sf::saveToStandardOutput();
  };
  CHECK_FAILS(sf::io_error, "cannot write to standard output", print());
}
