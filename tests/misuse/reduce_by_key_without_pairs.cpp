// error: stagefuse: reduceByKey: needs std::pair records; first map each to std::pair{key, value}, or
// error: use keyBy

#include "fixtures.hpp"

int main() {
  auto result = numbers() | sf::reduceByKey(std::plus{}) | sf::sortByKey() | sf::take(3);
  print(result);
  if (!result.empty()) std::cout << result.size() << result[0].first << result.back().second;
}
