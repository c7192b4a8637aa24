// error: stagefuse: reduceByKey: the key needs a hash and ==; give it both

#include "fixtures.hpp"

int main() {
  const sf::dataset<int> totals = numbers() | sf::keyBy([](int number) { return opaque(number); }) |
                                  sf::reduceByKey(std::plus{}) | sf::values;
  std::cout << (totals | sf::sum);
}
