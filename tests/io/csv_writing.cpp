#include "support/datasets.hpp"
#include "support/failures.hpp"
#include "support/files.hpp"
#include "support/scratch_folder.hpp"

#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>
#include <random>

using namespace test;
using namespace std::literals;
namespace chrono = std::chrono;

namespace {

enum class colour : std::uint8_t { red, blue = 7 };

struct visit {
  BOOST_HANA_DEFINE_STRUCT(visit, (std::string, name), (std::optional<std::string>, note), (number, id),
                           (std::optional<double>, price), (bool, paid), (char, grade), (colour, badge),
                           (chrono::year_month_day, day), (chrono::sys_time<chrono::milliseconds>, at),
                           (chrono::seconds, stay));
  bool operator==(const visit&) const = default;
};

const visit plain_visit{
    "Zoë", {}, -12, 2.0, true, 'A', colour::blue, 2024y / 2 / 29, chrono::sys_days(2024y / 3 / 1) + 1h + 5ms,
    90s};

using cells = std::vector<std::optional<std::string>>;

class row_maker {
 public:
  explicit row_maker(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }

  visit any_visit() {
    const auto bits = std::bit_cast<double>(random_());
    const double price =
        below(2) == 0 && !std::isnan(bits) ? bits : static_cast<double>(below(1'000'000)) / 1000;
    return {any_text(),
            maybe(any_text()),
            any_number(below(64)),
            maybe(price),
            below(2) == 0,
            static_cast<char>(random_()),
            static_cast<colour>(random_()),
            chrono::sys_days(chrono::days(any_number(43))),
            chrono::sys_time<chrono::milliseconds>(chrono::milliseconds(any_number(20))),
            chrono::seconds(any_number(40))};
  }

  cells any_cells() {
    cells row{any_text()};
    while (below(3) != 0) row.push_back(maybe(any_text()));
    return row;
  }

 private:
  number any_number(std::size_t unused_bits) { return static_cast<number>(random_()) >> unused_bits; }

  std::string any_text() {
    constexpr std::array parts{","sv,   ";"sv,   "\t"sv, "|"sv,    "\""sv,         "\r"sv,           "\n"sv,
                               " "sv,   "#"sv,   "\\"sv, "\0"sv,   "NA"sv,         "\xEF\xBB\xBF"sv, "sep="sv,
                               "1,5"sv, "007"sv, "é"sv,  "\xff"sv, "plain words"sv};
    std::string text;
    while (below(3) != 0) text += parts[below(parts.size())];
    return text;
  }

  template <class T>
  std::optional<T> maybe(T value) {
    return below(4) == 0 ? std::nullopt : std::optional<T>(std::move(value));
  }

  std::mt19937_64 random_;
};

struct csv_saving : scratch_folder {
  template <class T>
  std::string csv_of(const std::vector<T>& records, sf::save_options settings = {},
                     number partitions = 1) const {
    settings.overwrite = settings.single_file = true;
    sf::parallelize(ctx, records, partitions) | sf::saveAsCsvFile(out, std::move(settings));
    return bytes_in(out);
  }

  template <class T>
  std::string sheet_of(const std::vector<T>& records, number partitions = 1) const {
    spread(ctx, records, partitions) | sf::saveForSpreadsheet(out, {.overwrite = true});
    return bytes_in(out);
  }

  std::string cell_of(const std::string& text, char separator = ',') const {
    const std::string row = csv_of<cells>({{text}}, {.header = false, .separator = separator});
    return row.substr(0, row.size() - 1);
  }

  std::string sheet_cell_of(const std::string& text) const {
    const std::string rows = sheet_of<cells>({{text}}).substr("\xEF\xBB\xBF_1\r\n"sv.size());
    return rows.substr(0, rows.size() - 2);
  }

  sf::context ctx = make_context();
  std::string out = path("out.csv");
};

template <class T>
std::string written(T value) {
  std::string text(sf::detail::longest_number_text, '?');
  text.resize(static_cast<std::size_t>(sf::detail::write_number(text.data(), value) - text.data()));
  return text;
}

std::string by_to_chars(double value, auto... format) {
  std::array<char, 64> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format...).ptr};
}

}  // namespace

TEST_CASE("integers are written as to_string writes them") {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> samples{0, ~std::uint64_t{0}, std::uint64_t{1} << 63};
  for (std::uint64_t power = 1; power <= 1'000'000'000'000'000'000; power *= 10)
    samples.insert(samples.end(), {power, 10 * power - 1, 10 * power});
  for (int i = 0; i < 100'000; ++i) samples.push_back(random() >> i % 64);
  for (const std::uint64_t sample : samples) {
    const auto negated = static_cast<std::int64_t>(0 - sample);
    if (written(sample) != std::to_string(sample) || written(negated) != std::to_string(negated))
      FAIL(sample);
  }
  CHECK(written(std::int8_t{-128}) == "-128");
}

TEST_CASE("a double is written with the digits that to_chars gives it, and a whole one with a point") {
  std::mt19937_64 random(2);
  std::vector<double> samples;
  for (int power = -14; power < 30; ++power) samples.push_back(std::ldexp(1.0, power));
  for (int i = 0; i < 100'000; ++i) {
    const std::uint64_t digits = random() >> (10 + random() % 54);
    samples.push_back(static_cast<double>(digits) / std::pow(10.0, i % 11));
  }
  for (const double sample : samples) {
    for (const double value : {sample, -sample, std::nextafter(sample, 1e300), std::nextafter(sample, 0.0)}) {
      const std::string text = written(value);
      std::string expected = text.find('e') != std::string::npos
                                 ? by_to_chars(value)
                                 : by_to_chars(value, std::chars_format::fixed);
      if (expected.find_first_of(".e") == std::string::npos) expected += ".0";
      if (text != expected) FAIL(text << " is not " << expected);
    }
  }
  CHECK(written(-0.0) == "-0.0");
  CHECK(written(100000.0) == "100000.0");
  CHECK(written(0.1F) == "0.1");
  CHECK(written(-1e300) == "-1e+300");
  CHECK(written(-std::numeric_limits<double>::infinity()) == "-inf");
  CHECK(written(std::numeric_limits<double>::quiet_NaN()) == "nan");
}

TEST_CASE_METHOD(csv_saving, "a struct's names head each part, and a single file once") {
  const std::string header = "name,note,id,price,paid,grade,badge,day,at,stay\n";
  const std::string row = "Zoë,,-12,2.0,true,A,7,2024-02-29,2024-03-01T01:00:00.005Z,90\n";
  spread(ctx, std::vector{plain_visit}, 2) | sf::saveAsCsvFile(path("parts"));
  CHECK(files_under(path("parts")) ==
        folder_contents{{"_SUCCESS", ""}, {"part-00000.csv", header}, {"part-00001.csv", header + row}});
  CHECK(csv_of<visit>({plain_visit, plain_visit}, {}, 3) == header + row + row);
  CHECK(csv_of<visit>({plain_visit}, {.header = false}) == row);
}

TEST_CASE_METHOD(csv_saving, "nested records lie side by side, under numbered or given names") {
  using joined = std::pair<std::string, std::pair<std::optional<int>, std::array<float, 2>>>;
  const std::vector<joined> rows{{"k", {-1, {0.5F, 3}}}};
  CHECK(csv_of(std::vector{std::pair{"literal", 1}}) == "_1,_2\nliteral,1\n");
  CHECK(csv_of(rows) == "_1,_2,_3,_4\nk,-1,0.5,3.0\n");
  CHECK(csv_of(rows, {.separator = '\t', .column_names = {"key", "a,b", "x", "y"}}) ==
        "key\t\"a,b\"\tx\ty\nk\t-1\t0.5\t3.0\n");
  CHECK_FAILS(sf::error, "column_names has 1 names, but the record has 4 cells",
              csv_of(rows, {.column_names = {"key"}}));
  CHECK_FAILS(sf::error, "the value -1 would read back as null", csv_of(rows, {.null_value = "-1"}));
}

TEST_CASE_METHOD(csv_saving, "text is quoted only where a reader could mistake it") {
  for (const std::string& text :
       strings{"a b", "=1+1", "007", "a#", "é", "NA", "a\0b"s, std::string(40, 'x')})
    CHECK(cell_of(text) == text);
  for (const std::string& text : strings{"", " a", "a ", "#a", "\xEF\xBB\xBF"s + "a"})
    CHECK(cell_of(text) == '"' + text + '"');
  CHECK(cell_of("\"a\"\"") == "\"\"\"a\"\"\"\"\"");
  for (const std::size_t size : {1U, 4U, 8U, 15U, 16U, 17U, 33U}) {
    for (std::size_t at = 0; at < size; ++at) {
      const std::string text = std::string(size, 'x').replace(at, 1, 1, ",;\t|\r\n~"[(size + at) % 7]);
      CHECK(cell_of(text, '~') == '"' + text + '"');
    }
  }
  CHECK_FAILS(sf::error, "the separator cannot be \".\"", cell_of("a", '.'));
}

TEST_CASE_METHOD(csv_saving, "a null is never written as a blank line, or as any text is") {
  CHECK(csv_of<cells>({{std::nullopt, "", std::nullopt}}) == "_1,_2,_3\n,\"\",\n");
  CHECK(csv_of<std::optional<int>>({1, std::nullopt}) == "_1\n1\n\"\"\n");
  CHECK_FAILS(sf::error, "give null_value a text", csv_of<cells>({{std::nullopt}}));
  CHECK(csv_of<cells>({{std::nullopt}, {"NA"}}, {.null_value = "NA"}) == "_1\nNA\n\"NA\"\n");
  CHECK_FAILS(sf::error, "null_value cannot be", csv_of<cells>({}, {.null_value = "a,b"}));
  CHECK_FAILS(sf::error, "a record has no cells", csv_of(std::vector<cells>(1)));
}

TEST_CASE_METHOD(csv_saving, "rows of any width get a header, even if the first partition has none of them") {
  CHECK(csv_of<cells>({{"a", "b"}, {"c"}}) == "_1,_2\na,b\nc\n");
  CHECK(csv_of<cells>({{"a", "b"}}, {}, 2) == "_1\na,b\n");
}

TEST_CASE_METHOD(csv_saving, "random rows read back equal, however they are saved and split") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    row_maker make(seed);
    const sf::save_options settings{.overwrite = true,
                                    .single_file = make.below(2) == 0,
                                    .header = make.below(4) != 0,
                                    .separator = ",;\t|"[make.below(4)],
                                    .null_value = make.below(2) == 0 ? "" : "NA"};
    sf::csv_options reading{.header = settings.header, .null_values = {settings.null_value}};
    const auto check_round_trip = [&](auto next) {
      std::vector<decltype(next())> rows(make.below(30));
      std::generate(rows.begin(), rows.end(), next);
      std::filesystem::remove_all(out);
      spread(ctx, rows, 1 + static_cast<number>(make.below(4))) | sf::saveAsCsvFile(out, settings);
      const auto splits = 1 + static_cast<number>(make.below(20));
      CHECK(((sf::csvFile<decltype(next())>(ctx, out, reading, splits) | sf::collect) == rows));
    };
    check_round_trip([&] { return make.any_visit(); });
    // Ragged rows do not show what their separator is.
    if (settings.separator != ',') reading.separator = settings.separator;
    check_round_trip([&] { return make.any_cells(); });
  }
}

TEST_CASE_METHOD(csv_saving,
                 "a spreadsheet gets one file, with a byte-order mark, CRLF and times that it knows") {
  visit large = plain_visit;
  large.id = -1'234'567'890'123'456;
  large.price = -std::numeric_limits<double>::infinity();
  large.grade = '=';
  CHECK(sheet_of<visit>({plain_visit, large}, 3) ==
        "\xEF\xBB\xBF"
        "name,note,id,price,paid,grade,badge,day,at,stay\r\n"
        "Zoë,,-12,2.0,true,A,7,2024-02-29,2024-03-01 01:00:00.005,90\r\n"
        "Zoë,,\"=\"\"-1234567890123456\"\"\",\"'-inf\",true,\"'=\",7,2024-02-29,2024-03-01 "
        "01:00:00.005,90\r\n");
}

TEST_CASE_METHOD(csv_saving, "text that a spreadsheet would run, or strip of digits, stays text") {
  for (const std::string& text :
       strings{"=1+1", "+1", "-a", "@SUM(A1)", " =1", "\t=1", "\r=1", "\n=1", "＝1"})
    CHECK(sheet_cell_of(text) == "\"'" + text + '"');
  for (const std::string& text : strings{"007", "12E3", "1234567890123456"})
    CHECK(sheet_cell_of(text) == "\"=\"\"" + text + "\"\"\"");
  for (const std::string& text : strings{"0", "0.5", "123456789012345", "a=1", "Zoë"})
    CHECK(sheet_cell_of(text) == text);
}

TEST_CASE_METHOD(csv_saving, "more than a sheet holds is an error") {
  const auto save_rows = [&](number count) { sf::range(ctx, 0, count) | sf::saveForSpreadsheet(out); };
  CHECK_FAILS(sf::error, "at most 1048576 rows", save_rows(1'048'576));
  CHECK(files_under(path()).empty());
  save_rows(1'048'575);
  CHECK(bytes_in(out).ends_with("\r\n1048574\r\n"));
  CHECK(sheet_cell_of("é" + std::string(32'766, 'x')).size() == 32'768);
  CHECK_FAILS(sf::error, "at most 32767 characters", sheet_cell_of("😀" + std::string(32'766, 'x')));
}
