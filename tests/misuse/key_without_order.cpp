// error: stagefuse: sortBy: the key needs an order; give it operator< (const), or pass a comparator

#include "fixtures.hpp"

int main() {
  const std::vector<int> sorted =
      numbers() | sf::sortBy([](int number) { return opaque(number); }) | sf::collect;
  std::cout << sorted.front();
}
