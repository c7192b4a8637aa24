#include "support/datasets.hpp"
#include "support/failures.hpp"
#include "support/scratch_folder.hpp"

#include <string_view>

using namespace test;
using namespace std::literals;

namespace {

// "a\nb\n", from the gzip and zstd programs.
[[maybe_unused]] constexpr auto gzipped =
    "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b\xe4\x4a\xe2\x02\x00\x97\x2a\x57\x18\x04\x00\x00\x00"sv;
[[maybe_unused]] constexpr auto zstandard =
    "\x28\xb5\x2f\xfd\x04\x58\x21\x00\x00\x61\x0a\x62\x0a\x25\x50\xb3\x23"sv;

/// A file's bytes as sources get them, asked for `step` at a time.
std::string decoded(const std::string& path, std::string_view encoding, std::size_t step = 4096) {
  sf::detail::executor threads(1);
  const std::vector<sf::detail::listed_file> files = sf::detail::list_files(path, encoding, threads);
  sf::detail::input_file input(files.at(0), 0);
  std::string text;
  std::string block(step, '\0');
  while (const std::size_t got = input.read_some(block.data(), step)) text.append(block, 0, got);
  return text;
}

[[maybe_unused]] void check_compression(const std::string& name, std::string_view two_lines) {
  const scratch_folder folder;
  const std::string one(two_lines);

  const std::string twice = folder.write(name, one + one);
  for (const number block : {1, 3, 4096}) {
    const sf::context ctx = make_context({.tuning = {.read_block_bytes = block}});
    CHECK(records_of(sf::textFile(ctx, twice, 7)) == strings{"a", "b", "a", "b"});
    CHECK(last_job_tasks(ctx) == std::vector<std::size_t>{1});
  }

  for (std::size_t size = 0; size < 2 * one.size(); ++size) {
    CAPTURE(size);
    if (size != one.size())
      CHECK_FAILS(sf::io_error, name + "\": it is cut short",
                  decoded(folder.write(name, (one + one).substr(0, size)), ""));
  }
  CHECK_FAILS(sf::io_error, "cut short", records_of(sf::textFile(make_context(), folder.write(name, ""))));
  CHECK_FAILS(sf::io_error, name + "\": it is corrupt", decoded(folder.write(name, "plain text\n"), ""));
  CHECK_FAILS(sf::io_error, "corrupt", decoded(folder.write(name, one + "trailing text"), ""));

  // Some bytes, such as gzip's time stamp, may change without harm.
  for (std::size_t at = 0; at < one.size(); ++at) {
    std::string damaged = one;
    damaged[at] ^= 1;
    std::string text = "a\nb\n";
    message_of<sf::io_error>([&] { text = decoded(folder.write(name, damaged), ""); });
    CHECK(text == "a\nb\n");
  }
}

}  // namespace

#ifdef STAGEFUSE_WITH_ZLIB
TEST_CASE("a gzip file is read whole, member after member, and damage is an error") {
  check_compression("log.gz", gzipped);
  const scratch_folder folder;
  CHECK(decoded(folder.write("PADDED.GZ", std::string(gzipped) + std::string(512, '\0')), "") == "a\nb\n");
  CHECK(decoded(folder.write("wide.gz", gzipped), "UTF-16LE") == "\u0a61\u0a62");
}
#endif

#ifdef STAGEFUSE_WITH_ZSTD
TEST_CASE("a zstd file is read whole, frame after frame, and damage is an error") {
  check_compression("log.zst", zstandard);
}
#endif

TEST_CASE("text in a named encoding arrives as UTF-8, however it is asked for") {
  const scratch_folder folder;
  for (const std::size_t step : {1U, 2U, 33U, 4096U}) {
    CHECK(decoded(folder.write("f", "caf\xe9 \x80"), "windows-1252", step) == "café €");
    CHECK(decoded(folder.write("f", "\xff\xfe\xe9\0\x3d\xd8\x00\xde"sv), "UTF-16", step) == "é😀");
    CHECK(decoded(folder.write("f", "ba"), "CP1258", step) == "ba");  // holds each letter back for an accent
    CHECK(decoded(folder.write("f", ""), "latin1", step).empty());
  }
  const std::string latin = folder.write("f", "\xe9\n\xe8\n");
  CHECK(records_of(sf::textFile(make_context(), latin, {.encoding = "latin1"}, 4)) == strings{"é", "è"});
  CHECK((sf::wholeTextFiles(latin, {.encoding = "latin1"}) | sf::first).second == "é\nè\n");

  // The first byte puts a character across every boundary between reads.
  std::string wide = "x";
  std::string expected = "x";
  for (int i = 0; i < 200'000; ++i) {
    wide += "\x93\xfa";
    expected += "日";
  }
  CHECK((decoded(folder.write("f", wide), "SHIFT_JIS") == expected));
}

TEST_CASE("an unknown encoding, or bytes that are not of the named one, are errors") {
  const scratch_folder folder;
  CHECK_FAILS(sf::io_error, "\"latin-99\": no such encoding", decoded(folder.write("f", "a"), "latin-99"));
  CHECK_FAILS(sf::parse_error, "offset 3 of \"" + folder.path("f") + "\" are not valid UTF-8",
              decoded(folder.write("f", "caf\xe9s"), "UTF-8"));
  CHECK_FAILS(sf::parse_error, "offset 2", decoded(folder.write("f", "a\0b"sv), "UTF-16LE"));
}

TEST_CASE("many small files are dealt evenly by number, even beside a larger one") {
  const scratch_folder folder;
  folder.write("0", std::string(2000, 'x'));
  for (int i = 1; i < 200; ++i) folder.write(std::to_string(i), "x");
  const sf::context ctx = make_context();
  const auto partitions = partitions_of(sf::textFile(ctx, folder.path()));
  REQUIRE(partitions.size() == 4);
  for (const strings& lines : partitions) CHECK((48 <= lines.size() && lines.size() <= 52));
}
