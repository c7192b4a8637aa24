// error: stagefuse: saveAsTextFile: the record must be text, a number, a time, or a pair or tuple of them

#include "fixtures.hpp"

int main() {
  numbers() | sf::map([](int number) { return opaque(number); }) | sf::saveAsTextFile("out");
}
