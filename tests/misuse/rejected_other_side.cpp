// error: stagefuse: reduceByKey: needs std::pair records; first map each to std::pair{key, value}, or
// error: use keyBy

#include "fixtures.hpp"

int main() {
  const auto totals = numbers() | sf::reduceByKey(std::plus{});
  print(scores() | sf::leftOuterJoin(totals) | sf::collect);
  print(scores() | sf::cogroup(totals) | sf::collect);
  print(scores() | sf::unionAll(totals) | sf::collect);
  print(scores() | sf::subtract(totals) | sf::collect);
  print(scores() | sf::subtractByKey(totals) | sf::collect);
  print(scores() | sf::broadcastJoin(totals) | sf::collect);
  print(numbers() | sf::zip(totals) | sf::collect);
  print(numbers() | sf::cartesian(totals) | sf::collect);
}
