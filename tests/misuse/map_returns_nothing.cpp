// error: stagefuse: map: the function returns nothing; return the new record, or use foreach

#include "fixtures.hpp"

int main() {
  std::string text;
  text = numbers() | sf::map([](int number) { std::cout << number; }) | sf::first;
}
