#include "support/datasets.hpp"

#include <atomic>

using namespace test;

namespace {

std::atomic<number> comparisons = 0;

struct counted_key {
  number value;

  bool operator==(const counted_key& other) const {
    ++comparisons;
    return value == other.value;
  }
};

}  // namespace

template <>
struct std::hash<counted_key> : stagefuse::memberwise_hash {};

TEST_CASE("pouring one table's output into another takes a few comparisons a key, at any size") {
  const auto key_of = [](number n) { return counted_key{n / 2 * 64}; };
  for (const number keys : {11'000, 44'000, 176'000}) {
    comparisons = 0;
    const sf::dataset<counted_key> input = sf::range(make_context(), 0, 2 * keys, 1, 2) | sf::map(key_of);
    const sf::dataset<counted_key> once = input | sf::distinct(2);
    CHECK((once | sf::distinct(1) | sf::count) == keys);
    CHECK(comparisons >= keys);
    CHECK(comparisons < keys * 3 * 2);  // a key enters a combining table three times, and may be probed twice
  }
}
