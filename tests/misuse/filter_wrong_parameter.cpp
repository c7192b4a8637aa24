// error: stagefuse: filter: the function cannot take the record; give it one parameter of the record's
// error: type

#include "fixtures.hpp"

int main() {
  const auto long_ones = numbers() | sf::filter([](std::string_view text) { return text.size() > 3; });
  const std::int64_t total = long_ones | sf::count;
  std::cout << total << ' ' << (long_ones | sf::first) << '\n';
  return (long_ones | sf::count) == 0 ? 1 : 0;
}
