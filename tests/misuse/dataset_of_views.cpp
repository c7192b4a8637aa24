// error: stagefuse: dataset: keeps its records, so they cannot hold a view or pointer; use an owning type

#include "fixtures.hpp"

int main() {
  const sf::dataset<std::string_view> lines = sf::textFile("book.txt");
  for (const auto& line : lines | sf::take(3)) std::cout << line << '\n';
}
