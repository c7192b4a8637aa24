// Joins flights with their airlines, and writes a table of delays that opens in a spreadsheet.

#include "common/program.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace {

namespace sf = stagefuse;

constexpr auto usage = R"(usage: flights [--overwrite] FLIGHTS AIRLINES OUTPUT

Writes each airline's delays to the CSV file OUTPUT, the worst first.

FLIGHTS is a CSV file, folder or glob with the columns carrier and arr_delay, in minutes or NA.
AIRLINES has the columns carrier and name. Both are as in the nycflights13 data set.
)";

struct flight {
  BOOST_HANA_DEFINE_STRUCT(flight, (std::string_view, carrier), (std::optional<int>, arr_delay));
};

struct airline {
  BOOST_HANA_DEFINE_STRUCT(airline, (std::string, carrier), (std::string, name));
};

struct totals {
  std::int64_t flights, arrived, late, minutes;

  static totals of(std::optional<int> delay) {
    return {1, delay ? 1 : 0, delay >= 15 ? 1 : 0, delay.value_or(0)};
  }
  totals operator+(const totals& other) const {
    return {flights + other.flights, arrived + other.arrived, late + other.late, minutes + other.minutes};
  }
};

struct delays {
  BOOST_HANA_DEFINE_STRUCT(delays, (std::string, airline), (std::int64_t, flights), (std::int64_t, arrived),
                           (std::int64_t, late_15_minutes), (std::optional<double>, mean_delay));
};

/// A carrier that the list of airlines lacks keeps its code.
delays delays_of(const std::string& carrier, const std::pair<totals, std::optional<std::string>>& joined) {
  const auto& [sum, name] = joined;
  delays row{name.value_or(carrier), sum.flights, sum.arrived, sum.late, {}};
  if (sum.arrived != 0)
    row.mean_delay =
        std::round(100 * static_cast<double>(sum.minutes) / static_cast<double>(sum.arrived)) / 100;
  return row;
}

void flights(example::command_line& arguments) {
  const bool overwrite = arguments.flag("--overwrite");
  const auto& paths = arguments.paths();
  if (paths.size() != 3) throw example::usage_error{"expected three paths"};

  const auto names =
      sf::csvFile<airline>(paths[1]) | sf::map([](const airline& a) { return std::pair{a.carrier, a.name}; });
  sf::csvFile<flight>(paths[0], {.null_values = {"NA"}}) |
      sf::map([](const flight& f) { return std::pair{f.carrier, totals::of(f.arr_delay)}; }) |
      sf::reduceByKey(std::plus{}) | sf::leftOuterJoin(names) | sf::map(delays_of) |
      sf::sortBy(&delays::mean_delay, std::greater{}) |
      sf::saveForSpreadsheet(paths[2], {.overwrite = overwrite});
  std::cout << "wrote " << paths[2] << '\n';
}

}  // namespace

int main(int argc, char* argv[]) { return example::run("flights", usage, {argc, argv}, flights); }
