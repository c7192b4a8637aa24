// error: stagefuse: mapPartitions: the function returns a container of string views

#include "fixtures.hpp"

int main() {
  const auto keep_all = [](auto&& lines) {
    return std::vector<std::string_view>(lines.begin(), lines.end());
  };
  const std::vector<std::string> kept = sf::textFile("a.txt") | sf::mapPartitions(keep_all) | sf::collect;
  std::cout << kept.front();
}
