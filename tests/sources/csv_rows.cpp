// Where rows and cells end, however a file is split, and what becomes of bad rows.

#include "support/contexts.hpp"
#include "support/csv_model.hpp"
#include "support/failures.hpp"
#include "support/scratch_folder.hpp"

#include <algorithm>
#include <random>

namespace {

using test::csv_table;
using row = std::vector<std::string>;
using numbered = std::tuple<int, std::string>;

sf::context with_blocks_of(std::int64_t bytes, std::int64_t max_line_bytes = 0) {
  return test::make_context({.max_line_bytes = max_line_bytes, .tuning = {.read_block_bytes = bytes}});
}

csv_table rows_of(const sf::context& ctx, const std::string& path, const sf::csv_options& options,
                  std::int64_t pieces) {
  return sf::csvFile<row>(ctx, path, options, pieces) | sf::collect;
}

std::vector<numbered> numbered_rows(const sf::context& ctx, const std::string& path,
                                    const sf::csv_options& options, std::int64_t pieces) {
  return sf::csvFile<numbered>(ctx, path, options, pieces) | sf::collect;
}

}  // namespace

TEST_CASE("a quoted line end is no row end, at any split size") {
  const test::scratch_folder folder;
  const std::string text = "1,\"a\n2,b\"\n3,c\n";
  const std::string path = folder.write("f.csv", text);
  for (const std::int64_t block : {1, 3, 0}) {
    const sf::context ctx = with_blocks_of(block);
    for (std::int64_t pieces = 1; pieces <= std::ssize(text); ++pieces) {
      CHECK(numbered_rows(ctx, path, {.header = false}, pieces) ==
            std::vector<numbered>{{1, "a\n2,b"}, {3, "c"}});
      CHECK(test::last_job(ctx).stages[0].input_bytes == std::ssize(text));
      CHECK(test::last_job(ctx).stages[0].input_records == 2);
    }
  }
}

TEST_CASE("a vector gets every row that has bytes, as it is written") {
  const test::scratch_folder folder;
  const std::string path =
      folder.write("f.csv", "h\r\na, b ,5\" disk\r\n\r\n,,\n\"\"\n \n\"x\"\"y\",\"\r\n\"\rlast,");
  CHECK(rows_of(test::make_context(), path, {}, 3) ==
        csv_table{{"a", " b ", "5\" disk"}, {"", "", ""}, {""}, {" "}, {"x\"y", "\r\n"}, {"last", ""}});
}

TEST_CASE("any text gives the serial model's rows, at any split and block size") {
  const test::scratch_folder folder;
  std::mt19937_64 random(7);
  constexpr std::array<std::string_view, 4> alphabets{"ab,,\"\"\n\r #\\", "abcdefghijkl,,\n\"", "a\"\"\"\n,",
                                                      "abcdef ,,\r\n\n#"};
  std::size_t rows_seen = 0;
  for (int round = 0; round < 600; ++round) {
    const std::string_view alphabet = alphabets[random() % alphabets.size()];
    std::string text = round % 7 == 0 ? "\xEF\xBB\xBF" : "";
    for (auto left = random() % 400; left > 0; --left) text += alphabet[random() % alphabet.size()];
    test::csv_model model;
    model.comment = random() % 3 == 0 ? '#' : '\0';
    model.escape = random() % 3 == 0 ? '\\' : '\0';
    model.trim = random() % 3 == 0;
    const sf::csv_options options{.separator = ',',
                                  .header = false,
                                  .comment = model.comment,
                                  .trim = model.trim,
                                  .escape = model.escape,
                                  .skip_bad_rows = true};
    const std::string path = folder.write("f.csv", text);
    const sf::context ctx = with_blocks_of(round % 2 == 0 ? 0 : static_cast<std::int64_t>(1 + random() % 90));
    const auto pieces = static_cast<std::int64_t>(1 + random() % (round % 3 == 0 ? 200 : 5));
    CAPTURE(round, text, pieces);
    if (const std::optional<csv_table> expected = model.read(text)) {
      REQUIRE(rows_of(ctx, path, options, pieces) == *expected);
      rows_seen += expected->size();
    } else {
      CHECK_FAILS(sf::parse_error, "a quote is never closed", rows_of(ctx, path, options, pieces));
    }
  }
  CHECK(rows_seen > 5000);
}

TEST_CASE("a quoted cell may span many large pieces, and hold what looks like rows") {
  const test::scratch_folder folder;
  std::string inner;
  std::string plain;
  std::string quoted;
  for (int i = 0; i < 60'000; ++i) inner += "7,looks like a row\n";
  for (int i = 0; i < 30'000; ++i) plain += "1,plain\n";
  for (int i = 0; i < 30'000; ++i) quoted += "3,\"q\nq\"\n";
  const std::string path =
      folder.write("f.csv", "n,text\n" + plain + "2,\"" + inner + "\"\n" + quoted + plain);
  std::vector<numbered> expected(30'000, {1, "plain"});
  expected.emplace_back(2, inner);
  expected.insert(expected.end(), 30'000, {3, "q\nq"});
  expected.insert(expected.end(), 30'000, {1, "plain"});
  for (const std::int64_t pieces : {1, 5, 19, 300}) {
    const bool same = numbered_rows(test::make_context(), path, {}, pieces) == expected;
    CHECK(same);
  }
}

TEST_CASE("a header is found behind any amount of comments") {
  const test::scratch_folder folder;
  std::string text;
  for (int i = 0; i < 9000; ++i) text += "# it's a \"remark\n";
  const std::string path = folder.write("f.csv", text + "n;text\n1;a\n");
  for (const std::int64_t pieces : {1, 9})
    CHECK(numbered_rows(test::make_context(), path, {.comment = '#'}, pieces) ==
          std::vector<numbered>{{1, "a"}});
}

TEST_CASE("a bad row is an error that gives its file, line, column and text") {
  const test::scratch_folder folder;
  const auto check = [&](const std::string& bad, const std::string& reason, const std::string& place) {
    const std::string path =
        folder.write("f.csv", "\xEF\xBB\xBFn,text\r\n1,\"a\r\nb\"\r\n\r\n" + bad + "\r\n");
    const std::string located = path + "\" at " + place;
    for (const std::int64_t pieces : {1, 2, 5, 40}) {
      for (const std::int64_t block : {2, 0}) {
        CHECK_THAT(test::message_of<sf::parse_error>(
                       [&] { numbered_rows(with_blocks_of(block), path, {}, pieces); }),
                   ContainsSubstring(reason) && ContainsSubstring(located));
      }
    }
  };
  check("12x,a", "\"12x\" for cell 1 is not a valid integer, in the row \"12x,a\"", "line 5, column 1");
  check("2,Smith, Ann", "expected 2 cells but found 3", "line 5, column 9");
  check("2", "expected 2 cells but found 1", "line 5, column 2");
  check(",a", "has no value; make the member a std::optional", "line 5, column 1");
  check("2,\"said \"no\" twice\"", "must be doubled", "line 5, column 3");
  check("2,\"said \\\"no\\\" twice\"", "csv_options::escape", "line 5, column 3");
  check("n,text", "the header is repeated", "line 5, column 1");
  check("2,\"open", "a quote is never closed", "line 5, column 1");
}

// It lists the rows that one process received.
TEST_CASE("bad rows can be skipped and counted, or received", "[one_process]") {
  const test::scratch_folder folder;
  std::string text = "n,text\n";
  std::vector<std::int64_t> bad_lines;
  for (std::int64_t i = 0, line = 2; i < 300; ++i, line += 2) {
    if (i % 7 == 0) bad_lines.push_back(line);
    text += (i % 7 == 0 ? "x" : "1") + std::string(i % 2 == 0 ? ",\"a\r\nb\"\r" : ",\"a\nb\"\r\n");
  }
  const std::string path = folder.write("f.csv", text);
  for (const std::int64_t pieces : {1, 4, 111}) {
    const sf::context ctx = with_blocks_of(pieces == 4 ? 0 : 50);
    CHECK(numbered_rows(ctx, path, {.skip_bad_rows = true}, pieces).size() == 300 - bad_lines.size());
    CHECK(test::last_job(ctx).stages[0].bad_rows == std::ssize(bad_lines));

    std::vector<sf::bad_row> received;
    numbered_rows(ctx, path, {.on_bad_row = [&](const sf::bad_row& bad) { received.push_back(bad); }},
                  pieces);
    std::ranges::sort(received, {}, &sf::bad_row::line);
    std::vector<std::int64_t> lines(received.size());
    std::ranges::transform(received, lines.begin(), &sf::bad_row::line);
    REQUIRE(lines == bad_lines);
    CHECK(received[0].file == path);
    CHECK(received[0].column == 1);
    CHECK(received[0].text == "x,\"a\r\nb\"");
    CHECK(received[0].reason == "\"x\" for cell 1 is not a valid integer");
  }
}

TEST_CASE("an open quote never swallows the rest of a file in silence") {
  const test::scratch_folder folder;
  const std::string path = folder.write("f.csv", "n,text\n1,a\n2,\"b\n3,c\n4,d\n");
  for (const std::int64_t pieces : {1, 9})
    CHECK_FAILS(sf::parse_error, "at line 3",
                numbered_rows(test::make_context(), path, {.skip_bad_rows = true}, pieces));
}

TEST_CASE("a line or row past the limit is refused, and one at the limit is not") {
  const test::scratch_folder folder;
  const std::string line = folder.write("line.csv", "n,text\n1,a\n2," + std::string(98, 'x') + "\r\n3,c\n");
  const std::string cell =
      folder.write("cell.csv", "n,text\n1,a\n2,\"" + std::string(96, '\n') + "\"\r\n3,c\n");
  for (const std::int64_t block : {1, 7, 0}) {
    for (const std::int64_t pieces : {1, 6}) {
      for (const std::string& path : {line, cell}) {
        CHECK(numbered_rows(with_blocks_of(block, 100), path, {}, pieces).size() == 3);
        CHECK_FAILS(sf::parse_error, "longer than options::max_line_bytes, 99",
                    numbered_rows(with_blocks_of(block, 99), path, {.skip_bad_rows = true}, pieces));
      }
      CHECK((sf::textFile(with_blocks_of(block, 100), line, pieces) | sf::count) == 4);
      CHECK_FAILS(sf::parse_error, "max_line_bytes",
                  sf::textFile(with_blocks_of(block, 99), line, pieces) | sf::count);
    }
  }
  CHECK_FAILS(sf::parse_error, "max_line_bytes",
              sf::textFile(with_blocks_of(0, 1 << 20), "/dev/zero") | sf::count);
}

TEST_CASE("options that contradict each other are refused at once") {
  CHECK_FAILS(sf::error, "must differ", sf::csvFile<row>("f", {.separator = '"'}));
  CHECK_FAILS(sf::error, "must differ", sf::csvFile<row>("f", {.separator = '#', .comment = '#'}));
  CHECK_FAILS(sf::error, "decimal_mark", sf::csvFile<row>("f", {.decimal_mark = ';'}));
  CHECK_FAILS(sf::error, "no such member", sf::csvFile<row>("f", {.columns = {{"a", "b"}}}));
}
