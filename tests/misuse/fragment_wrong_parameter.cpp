// error: stagefuse: map: the function cannot take the record; give it one parameter of the record's type

#include "fixtures.hpp"

int main() {
  const auto lengths = sf::map([](std::string_view text) { return text.size(); }) | sf::distinct;
  for (const auto length : numbers() | lengths | sf::collect) std::cout << length << '\n';
}
