// Real files, whose answers were worked out elsewhere.

#include "support/contexts.hpp"
#include "support/csv_model.hpp"
#include "support/failures.hpp"
#include "support/shared_folder.hpp"

#include <boost/property_tree/json_parser.hpp>

#include <fstream>
#include <map>
#include <set>

namespace {

using row = std::vector<std::string>;

template <class T>
std::vector<T> read(std::string_view file, const sf::csv_options& options) {
  return sf::csvFile<T>(test::make_context(), test::shared_path("data/" + std::string(file)), options, 7) |
         sf::collect;
}

struct flight {
  BOOST_HANA_DEFINE_STRUCT(flight, (std::optional<int>, dep_delay), (std::optional<int>, arr_delay),
                           (std::optional<std::string>, tailnum), (std::string, dest), (int, distance));
};

struct plane {
  BOOST_HANA_DEFINE_STRUCT(plane, (std::string, tailnum), (int, seats));
};

struct airport {
  int id;
  std::string name, city, country;
  std::optional<std::string> iata;
};

using route = std::tuple<std::string, std::optional<int>, std::string, std::optional<int>>;

/// The rows that a Commons CSV result file lists, without its blank lines and comments.
std::vector<std::string> listed_rows(const std::string& name) {
  std::ifstream file(test::shared_path("data/csv-conformance/commons-csv/" + name));
  std::vector<std::string> rows;
  for (std::string line; std::getline(file, line);) {
    if (line.find(":[") == 1 && !line.starts_with("1:[]"))
      rows.push_back(line.substr(0, line.rfind(']') + 1));
  }
  return rows;
}

}  // namespace

TEST_CASE("New York's flights give their known totals") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto flights = read<flight>("nycflights13/flights-2013q1.csv", {.null_values = {"NA"}});
  std::map<std::string, int> seats;
  for (const plane& each : read<plane>("nycflights13/planes.csv", {})) seats[each.tailnum] = each.seats;
  std::set<std::string> airports;
  for (const row& each : read<row>("nycflights13/airports.csv", {})) airports.insert(each[0]);

  std::array<std::int64_t, 3> nulls{};
  std::array<std::int64_t, 4> totals{};
  std::map<std::string, int> unknown;
  for (const flight& each : flights) {
    nulls = {nulls[0] + !each.dep_delay, nulls[1] + !each.arr_delay, nulls[2] + !each.tailnum};
    const auto known = seats.find(each.tailnum.value_or(""));
    totals = {totals[0] + each.arr_delay.value_or(0), totals[1] + each.distance,
              totals[2] + (known != seats.end()), totals[3] + (known != seats.end() ? known->second : 0)};
    if (!airports.contains(each.dest)) ++unknown[each.dest];
  }
  CHECK(flights.size() == 80'789);
  CHECK(seats.size() == 3'322);
  CHECK(airports.size() == 1'458);
  CHECK(nulls == std::array<std::int64_t, 3>{2'643, 2'878, 841});
  CHECK(totals == std::array<std::int64_t, 4>{456'391, 81'343'950, 67'386, 9'176'270});
  CHECK(unknown == std::map<std::string, int>{{"BQN", 268}, {"PSE", 90}, {"SJU", 1'472}, {"STT", 198}});
  CHECK_FAILS(sf::parse_error, "\"NA\" for", read<flight>("nycflights13/flights-2013q1.csv", {}));
}

TEST_CASE("OpenFlights' airports and routes give their known totals") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const sf::csv_options options{.header = false, .null_values = {"\\N"}};
  std::map<int, std::string> countries;
  std::array<int, 3> odd{};
  for (const airport& each : read<airport>("openflights/airports.dat", options)) {
    countries[each.id] = each.country;
    odd = {odd[0] + (each.name.find(',') != std::string::npos),
           odd[1] + (each.name.find('"') != std::string::npos), odd[2] + !each.iata};
  }
  CHECK(countries.size() == 7'698);
  CHECK(odd == std::array{16, 8, 1'626});

  std::map<std::string, int> from;
  const auto routes = read<route>("openflights/routes.dat", options);
  for (const auto& [airline, airline_id, code, id] : routes)
    ++from[!id ? "null" : countries.contains(*id) ? countries[*id] : "unknown"];
  CHECK(routes.size() == 67'663);
  CHECK(from["null"] == 220);
  CHECK(67'663 - from["null"] - from["unknown"] == 67'180);
  CHECK(std::array{from["United States"], from["China"], from["United Kingdom"]} ==
        std::array{13'100, 8'212, 2'663});
}

TEST_CASE("the cases of csv-spectrum") {
  SKIP_WITHOUT_SHARED_FOLDER();
  int cases = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(test::shared_path("data/csv-conformance/csv-spectrum/json"))) {
    boost::property_tree::ptree objects;
    boost::property_tree::read_json(file.path().string(), objects);
    test::csv_table expected(1);
    for (const auto& [name, value] : objects.front().second) expected[0].push_back(name);
    for (const auto& object : objects) {
      expected.emplace_back();
      for (const auto& [name, value] : object.second) expected.back().push_back(value.data());
    }
    CHECK(read<row>("csv-conformance/csv-spectrum/csvs/" + file.path().stem().string() + ".csv",
                    {.header = false}) == expected);
    ++cases;
  }
  CHECK(cases == 11);
}

TEST_CASE("the cases of Commons CSV") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto check = [](const std::string& input, const std::string& result, char comment, bool trim) {
    std::vector<std::string> found;
    for (const row& cells : read<row>("csv-conformance/commons-csv/" + input,
                                      {.header = false, .comment = comment, .trim = trim})) {
      std::string line = std::to_string(cells.size()) + ":[";
      for (const std::string& each : cells) line += each + (&each == &cells.back() ? "]" : ", ");
      found.push_back(line);
    }
    CHECK_FALSE(found.empty());
    CHECK(found == listed_rows(result));
  };
  check("test.csv", "test_default.txt", 0, false);
  check("test.csv", "test_default_comment.txt", '#', false);
  check("test.csv", "test_rfc4180.txt", 0, false);
  check("test.csv", "test_rfc4180_trim.txt", 0, true);
  check("testCSV85.csv", "testCSV85_default.txt", '#', false);
  check("testCSV85.csv", "testCSV85_ignoreEmpty.txt", '#', false);
  check("testCSV246.csv", "testCSV246_checkWithNoComment.txt", '#', false);
}

TEST_CASE("every odd line of a real web log is received as a bad row, or read") {
  SKIP_WITHOUT_SHARED_FOLDER();
  // Host, two dashes, time, zone, request, status and size.
  using request = std::tuple<std::array<std::string, 6>, int, std::optional<std::int64_t>>;
  // A quote that is left open takes the next lines into its row, so rows are weighed in lines.
  const auto lines_in = [](const std::string& text) { return 1 + std::ranges::count(text, '\n'); };
  std::int64_t lines = 0;
  const sf::csv_options options{
      .separator = ' ', .header = false, .null_values = {"-"}, .on_bad_row = [&](const sf::bad_row& bad) {
        lines += lines_in(bad.text);
      }};
  std::int64_t bytes = 0;
  for (const request& each : read<request>("weblog/calgary-1994-1?.log", options))
    bytes += std::get<2>(each).value_or(0);
  CHECK(bytes == 945'754'590);
  CHECK(lines == 0);
  std::int64_t lines_read = 0;
  for (const request& each : read<request>("weblog/calgary-irregular.log", options))
    lines_read += lines_in(std::get<0>(each)[5]);
  CHECK(test::over_all_ranks(lines) + lines_read == 3'512);

  const auto undated = [](std::string_view line) { return line.find(" [") == std::string_view::npos; };
  CHECK((sf::textFile(test::make_context(), test::shared_path("data/weblog/calgary-irregular.log")) |
         sf::filter(undated) | sf::count) == 1'613);
}
