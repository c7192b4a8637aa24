#include <stagefuse/stagefuse.hpp>

#include <chrono>
#include <functional>
#include <iostream>
#include <optional>
#include <string_view>
#include <utility>

namespace sf = stagefuse;

struct sale {
  BOOST_HANA_DEFINE_STRUCT(sale, (std::string_view, city), (std::chrono::year_month_day, day), (int, units),
                           (std::optional<double>, unit_price));
};

int main() {
  try {
    const auto sales = sf::csvFile<sale>("sales.csv") | sf::count;
    std::cout << sales << " sales\n";
  } catch (const sf::parse_error& failure) {
    std::cout << failure.what() << '\n';
  }

  const auto report = [](const sf::bad_row& row) { std::cout << "skipped line " << row.line << '\n'; };
  const auto units = sf::csvFile<sale>("sales.csv", {.on_bad_row = report}) |
                     sf::map([](const sale& s) { return std::pair{s.city, s.units}; }) |
                     sf::reduceByKey(std::plus{});
  for (const auto& [city, total] : units | sf::collect) std::cout << city << ' ' << total << '\n';
}
