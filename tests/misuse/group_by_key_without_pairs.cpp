// error: stagefuse: groupByKey: needs std::pair records; first map each to std::pair{key, value}, or use
// error: keyBy

#include "fixtures.hpp"

int main() {
  for (const auto& [key, group] : std::vector{1, 2, 3} | sf::groupByKey | sf::collect) {
    for (const int value : group) std::cout << key << ' ' << value << '\n';
  }
}
