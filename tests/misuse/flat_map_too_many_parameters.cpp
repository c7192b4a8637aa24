// error: stagefuse: flatMap: the function cannot take the record; give it one parameter of the record's
// error: type

#include "fixtures.hpp"

int main() {
  std::vector<int> result;
  result = scores() | sf::flatMap([](int a, int b, int c) { return std::vector{a, b, c}; }) | sf::collect;
}
