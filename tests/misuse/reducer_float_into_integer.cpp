// error: stagefuse: reduceByKey: the reducer's result is not of the value's type, which would lose data;
// error: make the two agree

#include "fixtures.hpp"

int main() {
  sf::dataset<std::pair<int, int>> averaged;
  averaged = scores() | sf::reduceByKey([](int a, int b) { return (a + b) / 2.0; });
}
