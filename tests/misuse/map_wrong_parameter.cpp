// error: stagefuse: map: the function cannot take the record; give it one parameter of the record's type

#include "fixtures.hpp"

int main() {
  const auto result = sf::textFile("book.txt") | sf::flatMap(sf::tokens) |
                      sf::map([](int word) { return std::pair{word, 1}; }) | sf::reduceByKey(std::plus{}) |
                      sf::collect;
  for (const auto& [word, count] : result) std::cout << word << ' ' << count << '\n';
}
