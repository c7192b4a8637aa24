// error: stagefuse: groupByKey: keeps the record, which holds a view or pointer that would dangle; use
// error: an owning member

#include "fixtures.hpp"

int main() {
  const auto by_length = [](std::string_view line) { return std::pair{line.size(), borrowed_name{line, 0}}; };
  for (const auto& group : sf::textFile("names.txt") | sf::map(by_length) | sf::groupByKey() | sf::collect)
    std::cout << group.first << ' ' << group.second.size() << '\n';
}
