// Headers, members' types, and the ways in which people spell the same table.

#include "support/contexts.hpp"
#include "support/failures.hpp"
#include "support/scratch_folder.hpp"

namespace {

using namespace std::chrono;

struct sale {
  BOOST_HANA_DEFINE_STRUCT(sale, (int, id), (std::string, full_name), (std::optional<double>, amount),
                           (year_month_day, day));
  bool operator==(const sale&) const = default;
};

const std::vector<sale> clean{
    {1200, "José", 1234.5, 2024y / 3 / 15}, {2, "Ann", {}, 2024y / 1 / 2}, {3, "Li", -0.125, 2023y / 12 / 1}};

template <class T>
std::vector<T> read(std::string_view text, const sf::csv_options& options = {}) {
  const test::scratch_folder folder;
  const std::string path = folder.write("f.csv", text);
  const auto in_pieces = [&](std::int64_t pieces) {
    return sf::csvFile<T>(test::make_context(), path, options, pieces) | sf::collect;
  };
  std::vector<T> whole = in_pieces(1);
  const bool same_in_pieces = in_pieces(23) == whole;
  CHECK(same_in_pieces);
  return whole;
}

void check_clean(std::string_view text, const sf::csv_options& options = {}) {
  CAPTURE(text);
  const bool same = read<sale>(text, options) == clean;
  CHECK(same);
}

/// One cell, read as a file that shows nothing of its spelling would have it.
template <class T>
std::optional<T> cell(std::string_view text, char mark = 0, char separator = ';') {
  const std::string padded = std::string(text) + std::string(64, '7');
  sf::detail::csv_cell_reader cells({});
  cells.adopt({{separator}, mark});
  cells.begin_block(text.size());
  T value{};
  return cells.read(std::string_view(padded).substr(0, text.size()), value) ? std::optional(value)
                                                                            : std::nullopt;
}

}  // namespace

TEST_CASE("a table gives the same records however it was saved") {
  const std::string rows = "1200,José,1234.5,2024-03-15\n2,Ann,,2024-01-02\n3,Li,-0.125,2023-12-01\n";
  const std::string header = "id,full_name,amount,day\n";
  check_clean(header + rows);
  check_clean("\xEF\xBB\xBF ID ,Full Name,\"AMOUNT\",Day:\r" + rows);
  check_clean("Sales, \"2024\",,\n,,,\nExported:,today\n" + header + "\n , ,,\n" + rows +
              "   \n,,,\n\"\",\"\",\"\",\"\"");
  check_clean(
      "day\tx\tamount\tfull_name\tid\r\n2024/03/15\ta,b\t1.2345e3\tJosé\t+1200\r\n2 Jan 2024\t\t "
      "\tAnn\t2.0\r\n"
      "December 1st, 2023\t\t−0.125\tLi\t 3 ");
  check_clean(
      "sep=;\nid;full_name;amount;day\n1.200;José;1.234,5;15.03.2024\n2;Ann;;02.01.2024\n3;Li;-0,125;1.12."
      "2023\n");
  check_clean(
      "id|full_name|amount|day\n1 "
      "200|José|1\u00a0234,5|15/03/2024\n2|Ann||02/01/2024\n3|Li|-,125|01/12/2023\n");
  check_clean(header + "\"1,200\",José,\"1,234.5\",3/15/2024\n2,Ann,,1/2/2024 0:00\n3,Li,-.125,20231201\n");
  check_clean(
      "\"id\",\"full_name\",\"amount\",\"day\"\n\"1200\",\"José\",\"1234.5\",\"2024-03-15\"\n"
      "\"2\",\"Ann\",\"\",\"2024-01-02\"\n\"3\",\"Li\",\"-0.125\",\"2023-12-01\"\n");
  check_clean(
      "id, full_name, amount, day\n1200, \"José\", 1234.5, 2024-03-15\n2, Ann, , 2024-01-02\n3, Li, -0.125, "
      "2023-12-01");
  check_clean("id,full_name,amount,day,\n" + rows);
  check_clean(header + "1200,José,1234.5,2024-03-15,\n2,Ann,,2024-01-02,\n3,Li,-0.125,2023-12-01\n");
  check_clean(rows, {.header = false});
  check_clean("two\nlines\n" + rows, {.header = false, .skip_rows = 2});
  check_clean(",who,amount,day\n" + rows, {.columns = {{"id", ""}, {"full_name", "Who"}}});
  check_clean(header + "1200,Jos\xE9,1234.5,2024-03-15\n2,Ann,NA,2024-01-02\n3,Li,-0.125,2023-12-01\n",
              {.null_values = {"NA"}, .encoding = "windows-1252"});
}

TEST_CASE("what is ambiguous or missing is an error that names the cause") {
  const std::string header = "id;full_name;amount;day\n";
  const auto refused = [](const std::string& text, const std::string& cause) {
    CHECK_FAILS(sf::parse_error, cause, read<sale>(text));
  };
  refused(header + "1;a;1;01/02/2024\n", "set the option dates");
  refused(header + "1;a;1;13/02/2024\n1;a;1;02/13/2024\n", "the other way round");
  refused(header + "1;a;1;13/02/24\n", "does not say its century");
  refused(header + "1;a;1;45366\n", "spreadsheet's day number");
  refused(header + "1;a;1;2023-02-29\n", "not a day of the calendar");
  refused(header + "1;a;1;2023-02-28 10:00\n", "which a date would lose");
  refused(header + "1;a;1,234;2024-01-01\n", "set csv_options::decimal_mark");
  refused(header + "1;a;1.5;2024-01-01\n1;a;2,5;2024-01-01\n", "does not have the file's decimal mark");
  refused(header + "1;a;NA;2024-01-01\n", "\"NA\" for amount is not a valid number");
  refused("id;name;amount;day\n", "there is no column \"full_name\" in the header \"id;name;amount;day\"");
  refused("id,ID,full_name,amount,day\n", "two columns match the name \"id\"");
  refused(std::string("\xFF\xFEi\0d\0", 6), "set csv_options::encoding");
  refused(header + "1.000;a;1;2024-01-01\n", "set csv_options::decimal_mark");
  refused("\x1F\x8B\x08", "end the file's name with .gz");
  refused("\x28\xB5\x2F\xFD", "end the file's name with .zst");
  refused("\xD0\xCF\x11\xE0", "this is a workbook");
  CHECK(read<sale>(header + "1;a;1,234;01/02/2024\n",
                   {.decimal_mark = ',', .dates = sf::date_order::month_first})[0] ==
        sale{1, "a", 1.234, 2024y / 1 / 2});
  CHECK(read<sale>("").empty());
  CHECK(read<sale>(header).empty());
}

TEST_CASE("skipping bad rows drops no good one") {
  const std::string header = "id;full_name;amount;day\n";
  const sf::csv_options skipping{.skip_bad_rows = true};
  CHECK_FAILS(sf::parse_error, "set the option dates", read<sale>(header + "1;a;1;01/02/2024\n", skipping));
  CHECK_FAILS(sf::parse_error, "decimal_mark", read<sale>(header + "1;a;1,234;2024-01-01\n", skipping));
  for (const char* mistyped : {"9;x;2.5;2024-01-01\n", "9;x;2;01/13/2024\n"}) {
    check_clean(header + mistyped +
                    "1.200;José;1234,5;15/03/2024\n2;Ann;;02/01/2024\n3;Li;-0,125;01/12/2023\n" +
                    "x;y;0,5;16/03/2024\n",
                skipping);
  }
}

TEST_CASE("a single column may have decimal commas") {
  CHECK(read<double>("price\r\n1,5\r\n2,25\r\n3,5\r\n") == std::vector{1.5, 2.25, 3.5});
  CHECK(read<double>("price\n1\n2\n3,5\n") == std::vector{1.0, 2.0, 3.5});
  CHECK(read<double>("A title\nprice,units\n1,5\n2,25\n") == std::vector{1.0, 2.0});
}

TEST_CASE("a header is not taken for a title, at the cost of the first row") {
  using pair = std::array<std::optional<std::string>, 2>;
  const std::vector<pair> rows{{"a", "b"}, {"c", "d"}};
  CHECK_FAILS(sf::parse_error, "may be a title or the header", read<pair>("x,\na,b\nc,d\n"));
  CHECK(read<pair>("x,\na,b\nc,d\n", {.header = false, .skip_rows = 1}) == rows);
  CHECK(read<pair>("A title,\nx,y\na,b\nc,d\n", {.skip_rows = 1}) == rows);
  CHECK(read<pair>("A title,\n,\nx,y\na,b\nc,d\n") == rows);
  CHECK(read<pair>("A title\nx,y\na,b\nc,d\n") == rows);
}

TEST_CASE("a header shows the separator of ragged rows") {
  using row = std::vector<std::string>;
  CHECK(read<row>("x;y\na\nb;c;d\n") == std::vector<row>{{"a"}, {"b", "c", "d"}});
}

TEST_CASE("each file has its own header, which is dropped once") {
  const test::scratch_folder folder;
  folder.write("d/a.csv", "\xEF\xBB\xBFid,full_name,amount,day\n1200,José,1234.5,2024-03-15\n");
  folder.write("d/b.csv",
               "\xEF\xBB\xBF"
               "day;amount;id;full_name\n2024-01-02;;2;Ann\n2023-12-01;-0,125;3;Li\n");
  for (std::int64_t pieces = 1; pieces < 140; pieces += 11) {
    const bool same = (sf::csvFile<sale>(test::make_context(), folder.path("d"), sf::csv_options{}, pieces) |
                       sf::collect) == clean;
    CHECK(same);
  }
}

TEST_CASE("a tuple takes the first columns, and views are owned when they are kept") {
  using viewed = std::tuple<std::string_view, double>;
  using owned = std::vector<std::tuple<std::string, double>>;
  const test::scratch_folder folder;
  const auto from = [&](std::string_view text, bool header) {
    return sf::csvFile<viewed>(test::make_context(), folder.write("f.csv", text), {.header = header}) |
           sf::collect;
  };
  const owned expected{{"a\"b", 1.5}, {"c", 2.5}};
  CHECK(from("A title\n\nx,y,z\n\"a\"\"b\",1.5,0\nc,2.5,0\n", true) == expected);
  CHECK(from("x;y\na\"b;1,5\nc;2,5\n", true) == expected);
  CHECK_FAILS(sf::parse_error, "set csv_options::separator", from("a;1,5\nc;2,5\n", false));
  CHECK_FAILS(sf::parse_error, "looks like data", from("a,1.5\nc,2.5\n", true));
  CHECK_FAILS(sf::parse_error, "expected 2 cells but found 3", from("a,1,5\nc,2\nd,3\n", false));
}

TEST_CASE("quotes set empty text apart from null, unless every cell has them") {
  using pair = std::array<std::optional<std::string>, 2>;
  const sf::csv_options options{.null_values = {"NA"}};
  CHECK(read<pair>("a,b\n\"\",\nNA,\"NA\"\n,\nSNA, \n", options) ==
        std::vector<pair>{{"", {}}, {{{}, "NA"}}, {}, {"SNA", " "}});
  CHECK(read<pair>("\"a\",\"b\"\n\"\",\"x\"\n", options) == std::vector<pair>{{{{}, "x"}}});
  CHECK(read<pair>("a,b\nNA,\n")[0][0] == "NA");
}

TEST_CASE("a number is all of its cell, and fits its type") {
  CHECK(cell<std::uint8_t>("255") == 255);
  CHECK(cell<std::int8_t>("-128") == -128);
  CHECK(cell<std::int64_t>("9007199254740993") == 9007199254740993);
  CHECK(cell<std::int64_t>("-9223372036854775808") == std::numeric_limits<std::int64_t>::min());
  CHECK(cell<std::uint64_t>("18446744073709551615") == std::numeric_limits<std::uint64_t>::max());
  CHECK(cell<int>("1,000", 0, ',') == 1000);
  CHECK(cell<int>("1.000", ',') == 1000);
  CHECK(cell<int>("1.000", '.') == 1);
  CHECK(cell<int>("1.000", 0, ',') == 1);
  CHECK(cell<int>("1e+05") == 100'000);
  CHECK(cell<int>("-1,5e+07") == -15'000'000);
  for (const char* text : {"1.25e+01", "1e-01", "1.0e-01", "1e+10", "1e+99999999999999999999", "1.23457E+08"})
    CHECK_FALSE(cell<int>(text));
  CHECK(cell<double>("1'234.5") == 1234.5);
  CHECK(cell<double>("-inf", ',') == -std::numeric_limits<double>::infinity());
  CHECK(cell<bool>("TRUE") == true);
  CHECK(cell<bool>("no") == false);
  CHECK(cell<char>("\",\"") == ',');
  CHECK(cell<seconds>("90") == 90s);
  CHECK(cell<seconds>("0:01:30") == 90s);
  CHECK_FALSE(cell<std::uint8_t>("300"));
  CHECK_FALSE(cell<unsigned>("-1"));
  CHECK_FALSE(cell<bool>("2"));
  CHECK_FALSE(cell<char>("ab"));
  for (const char* text : {"12x", "", "-", "1.5", "1.000", "1,000", "1 2", "12,34,567", "2147483648", "0x10",
                           "(5)", "5-", ".0x"})
    CHECK_FALSE(cell<int>(text));
  for (const char* text : {".", "1.2.3", "1e", "1,234", "$5", "5%", "1e999", "--1", "1.5 kg"})
    CHECK_FALSE(cell<double>(text));
}

TEST_CASE("the quick ways to read a number agree with from_chars") {
  std::mt19937_64 random(11);
  std::vector<std::string> misread;
  for (int round = 0; round < 100'000; ++round) {
    std::string text = random() % 2 == 0 ? "-" : "";
    for (auto left = 1 + random() % 18; left > 0; --left) text += static_cast<char>('0' + random() % 10);
    std::int64_t whole = 0;
    std::from_chars(text.data(), text.data() + text.size(), whole);
    bool agrees =
        cell<std::int64_t>(text) == whole && cell<int>(text).has_value() == std::in_range<int>(whole);
    if (round % 4 != 0) text.insert(text.size() - random() % (text.size() - (text[0] == '-' ? 1 : 0)), ".");
    double precise = 0;
    float rough = 0;
    std::from_chars(text.data(), text.data() + text.size(), precise);
    std::from_chars(text.data(), text.data() + text.size(), rough);
    agrees = agrees && cell<double>(text) == precise && cell<float>(text) == rough;
    std::ranges::replace(text, '.', ',');
    if (!agrees || cell<double>(text, ',') != precise) misread.push_back(text);
  }
  CAPTURE(misread);
  CHECK(misread.empty());
}
