// error: stagefuse: aggregate: the reducer's result is not of the value's type, which would lose data;
// error: make the two agree, as by starting from 0.0 rather than 0

#include "fixtures.hpp"

int main() {
  const double total = std::vector{0.5, 0.25} | sf::aggregate(0, std::plus{}, std::plus{});
  std::cout << total;
}
