// The program that docs/tutorial.md walks through. Run it in this folder.

#include <stagefuse/stagefuse.hpp>

#include <algorithm>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sf = stagefuse;

namespace {

using reading = std::pair<std::string, double>;

sf::dataset<reading> read_readings(const sf::context& ctx, const std::string& path) {
  return sf::textFile(ctx, path) | sf::map([](std::string_view line) {
           const auto [city, month, celsius] = sf::fields<3>(line, ',');
           return std::pair{city, sf::parse<double>(celsius)};
         });
}

}  // namespace

int main() {
  const std::vector numbers{1, 2, 3, 4, 5, 6};
  const auto even_squares = numbers                                         //
                            | sf::filter([](int n) { return n % 2 == 0; })  //
                            | sf::map([](int n) { return n * n; });
  std::cout << "sum of even squares: " << (even_squares | sf::sum) << '\n';

  const sf::context ctx{{.threads = 2, .parallelism = 4}};
  const auto readings = read_readings(ctx, "readings.csv") | sf::cache;
  std::cout << (readings | sf::count) << " readings\n";

  const auto warmest = readings | sf::reduceByKey([](double a, double b) { return std::max(a, b); });
  for (const auto& [city, celsius] : warmest | sf::sortByKey | sf::collect) {
    std::cout << city << " reaches " << celsius << '\n';
  }

  const std::vector<std::pair<std::string, std::string>> countries{{"Lima", "Peru"}, {"Oslo", "Norway"}};
  const auto by_country =
      warmest | sf::join(countries) | sf::values |
      sf::map([](double celsius, std::string country) { return reading{std::move(country), celsius}; });
  std::cout << "Peru reaches " << (by_country | sf::collectAsMap).at("Peru") << '\n';

  std::cout << (by_country | sf::explain);

  try {
    std::cout << (read_readings(ctx, "missing.csv") | sf::count);
  } catch (const sf::io_error& failure) {
    std::cout << failure.what() << '\n';
  }
}
