// error: stagefuse: collect: keeps the record, which holds a view or pointer that would dangle; use an
// error: owning member

#include "fixtures.hpp"

int main() {
  const auto as_name = [](std::string_view line) { return borrowed_name{line, 0}; };
  for (const borrowed_name name : sf::textFile("names.txt") | sf::map(as_name) | sf::collect)
    std::cout << name.text << '\n';
}
