// One pipeline of ROUNDS shuffles, with three narrow operators before each.

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <iostream>
#include <utility>

#ifndef ROUNDS
#define ROUNDS 10
#endif

namespace {

namespace sf = stagefuse;

// Each round has closures of its own, as it would if it were written out, so no two share their code.
template <int Round>
auto after_round() {
  if constexpr (Round == 0) {
    return sf::range(0, 1000) | sf::keyBy([](std::int64_t number) { return number % 100; });
  } else {
    return after_round<Round - 1>()                                                                   //
           | sf::map([](std::int64_t key, std::int64_t value) { return std::pair{key / 2, value}; })  //
           | sf::filter([](std::int64_t, std::int64_t value) { return value != Round; })              //
           | sf::mapValues([](std::int64_t value) { return value + Round; })                          //
           | sf::reduceByKey([](std::int64_t a, std::int64_t b) { return a + b; });
  }
}

}  // namespace

int main() {
  const auto pipeline = after_round<ROUNDS>();
  static_assert(sf::stage_count<decltype(pipeline)> == ROUNDS + 1);
  std::cout << (pipeline | sf::values | sf::sum) << '\n';
}
