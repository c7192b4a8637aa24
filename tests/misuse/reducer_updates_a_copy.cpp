// error: stagefuse: reduceByKey: the reducer returns nothing and may update a copy, which would lose
// error: data; take the first parameter as Value&, or return the new value

#include "fixtures.hpp"

int main() {
  const auto append = [](std::string so_far, const std::string& next) { so_far += next; };
  const auto as_text = [](int score) { return std::to_string(score); };
  const auto [key, text] = scores() | sf::mapValues(as_text) | sf::reduceByKey(append) | sf::first;
  std::cout << key << text;
}
