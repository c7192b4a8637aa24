#include "support/datasets.hpp"
#include "support/failures.hpp"
#include "support/scratch_folder.hpp"

#include <filesystem>

using namespace test;

namespace {

/// Files that each hold their own name, so the lines read tell which were listed.
class named_files : public scratch_folder {
 public:
  named_files(std::initializer_list<const char*> names) {
    for (const char* name : names) write(name, name);
  }

  strings read(const sf::paths& input) const { return sf::textFile(ctx_, input) | sf::collect; }
  strings matching(std::string_view pattern) const { return read(path(pattern)); }

 private:
  sf::context ctx_ = make_context();
};

}  // namespace

TEST_CASE("a folder gives its files in sorted order, without hidden ones") {
  const named_files files{"part-00001", "_SUCCESS", "part-00000", ".x.crc", "Z", "_temporary/0"};
  CHECK(files.read(files.path()) == strings{"Z", "part-00000", "part-00001"});
  CHECK(files.read(files.path() + "/") == strings{"Z", "part-00000", "part-00001"});
  CHECK(files.matching("_SUCCESS") == strings{"_SUCCESS"});
  CHECK(files.matching(".*") == strings{".x.crc"});
}

TEST_CASE("hundreds of files keep their order, and the first fault among them is the one reported") {
  const named_files files{};
  strings names;
  for (int i = 100; i < 400; ++i) files.write(names.emplace_back(std::to_string(i)), std::to_string(i));
  CHECK(files.read(files.path()) == names);
  files.write("250-folder/inner", "");
  files.write("390-folder/inner", "");
  CHECK_FAILS(sf::io_error, "250-folder", files.read(files.path()));
}

TEST_CASE("globs match stars, single characters, classes and choices") {
  const named_files files{"a1.txt", "a2.txt", "b1.txt", "b12.csv", "é1.txt"};
  CHECK(files.matching("*.csv") == strings{"b12.csv"});
  CHECK(files.matching("?1.txt") == strings{"a1.txt", "b1.txt", "é1.txt"});
  CHECK(files.matching("[a-b][!2].*") == strings{"a1.txt", "b1.txt"});
  CHECK(files.matching("{b,a}1*.{txt,csv}") == strings{"a1.txt", "b1.txt", "b12.csv"});
  CHECK(files.matching("{a{1,2},a1}.txt") == strings{"a1.txt", "a2.txt"});
}

TEST_CASE("a glob may span folders, and match them") {
  const named_files files{"2020/a", "2020/b", "2021/a", "notes"};
  CHECK(files.matching("*/a") == strings{"2020/a", "2021/a"});
  CHECK(files.matching("202?") == strings{"2020/a", "2020/b", "2021/a"});
  CHECK_FAILS(sf::io_error, "a folder within a folder", files.read(files.path()));
}

TEST_CASE("a name that exists as written is not taken for a pattern") {
  const named_files files{"a[1]", "a1", "{x,y}", "x", "d[0]/f"};
  CHECK(files.matching("a[1]") == strings{"a[1]"});
  CHECK(files.matching("{x,y}") == strings{"{x,y}"});
  CHECK(files.matching("d[0]/*") == strings{"d[0]/f"});
}

TEST_CASE("a glob with many stars fails without trying every way to match") {
  const named_files files{"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"};
  CHECK_FAILS(sf::io_error, "no file matches", files.matching("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b"));
}

TEST_CASE("a list of paths is read in the order given") {
  const named_files files{"a", "b"};
  CHECK(files.read({files.path("b"), files.path("a")}) == strings{"b", "a"});
  CHECK(files.read(strings{files.path("a"), files.path("*")}) == strings{"a", "a", "b"});
  CHECK(files.read(std::filesystem::path(files.path("a"))) == strings{"a"});
}

TEST_CASE("files are listed at each action") {
  const scratch_folder folder;
  const auto lines = sf::textFile(make_context(), folder.path());
  CHECK((lines | sf::collect).empty());
  folder.write("late", "x");
  CHECK((lines | sf::collect) == strings{"x"});
}

TEST_CASE("a missing path or unmatched glob is an error even among good ones, and the next job works") {
  const named_files files{"good"};
  CHECK_FAILS(sf::io_error, files.path("gone") + "\": no such file",
              files.read({files.path("good"), files.path("gone")}));
  CHECK_FAILS(sf::io_error, files.path("*.csv") + "\": no file matches", files.matching("*.csv"));
  CHECK_FAILS(sf::io_error, "\"\": no such file", files.read(""));
  CHECK(files.matching("good") == strings{"good"});
}

TEST_CASE("a link that leads nowhere is an error, not a file to skip") {
  const named_files files{"looped/good", "broken/good"};
  std::filesystem::create_symlink("self", files.path("looped/self"));
  std::filesystem::create_symlink("gone", files.path("broken/link"));
  CHECK_FAILS(sf::io_error, files.path("looped/self"), files.matching("looped"));
  CHECK_FAILS(sf::io_error, files.path("broken/link"), files.matching("broken/*"));
  CHECK(files.matching("*/good") == strings{"broken/good", "looped/good"});
}

TEST_CASE("a compression that we lack is refused rather than read as binary lines") {
  const named_files files{"log.bz2", "log.XZ", "logs.tar.gz", "quiz"};
  CHECK_FAILS(sf::io_error, ".bz2 files are not supported", files.matching("log.bz2"));
  CHECK_FAILS(sf::io_error, ".xz files are not supported", files.matching("log.XZ"));
  CHECK_FAILS(sf::io_error, ".tar.gz files are not supported", files.matching("*.gz"));
  CHECK(files.matching("quiz") == strings{"quiz"});
}
