#include "library.hpp"

namespace sf = stagefuse;

sf::dataset<std::int64_t> library::squares(const sf::dataset<std::int64_t>& numbers,
                                           const sf::accumulator<int>& seen) {
  return numbers | sf::map([seen](std::int64_t number) {
           seen.add(1);
           return number * number;
         }) |
         sf::repartition(3);
}

sf::dataset<std::int64_t> library::three_numbers() { return sf::range(0, 3); }

std::int64_t library::first_of(const sf::dataset<std::int64_t>& numbers) { return numbers | sf::first; }
