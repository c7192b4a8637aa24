#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <cmath>

using namespace test;

namespace {

entries entries_of(const sf::key_map<number, number>& map) { return sorted(entries(map.begin(), map.end())); }

}  // namespace

TEST_CASE("the actions that give a map match a serial one") {
  for (const number size : {0, 2000}) {
    const entries input = with_operands(random_entries(size, 300, 1));
    const entries composed = reduced(input, compose{});
    entries counts;
    for (const auto& [key, values] : grouped(input)) counts.emplace_back(key, std::ssize(values));
    for_each_layout([&](const sf::context& ctx, number partitions) {
      const auto pairs = spread(ctx, input, partitions);
      CHECK(entries_of(pairs | sf::countByKey) == counts);
      CHECK(entries_of(pairs | sf::keys | sf::countByValue) == counts);
      CHECK(entries_of(pairs | sf::reduceByKeyLocally(compose{})) == composed);
      CHECK(entries_of(spread(ctx, composed, partitions) | sf::collectAsMap) == composed);
    });
  }
}

TEST_CASE("collectAsMap refuses a repeated key") {
  CHECK_FAILS(sf::error, "collectAsMap: record 2 repeats an earlier key",
              spread(make_context(), entries{{1, 1}, {2, 2}, {1, 3}}, 2) | sf::collectAsMap);
}

TEST_CASE("a map of text keys owns them, and is searched with any spelling") {
  const auto counts = sf::tokens(std::string("a b a")) | sf::countByValue;
  CHECK(counts.size() == 2);
  CHECK(counts.at("a") == 2);
  CHECK(counts.find(std::string_view("b"))->second == 1);
  CHECK_FALSE(counts.contains(std::string("c")));
}

TEST_CASE("countApproxDistinct is within its error for more than 99 in 100 datasets") {
  const sf::context ctx = make_context();
  for (const double error : {0.2, 0.05, 0.02}) {
    int misses = 0;
    double bias = 0;
    for (number trial = 0; trial < 300; ++trial) {
      const number size = std::llround(std::pow(1.04, static_cast<double>(trial)));  // 1 to 120,000
      const number begin = trial << 40;
      const number step = number{1} << trial % 20;
      const number estimate =
          sf::range(ctx, begin, begin + size * step, step) | sf::countApproxDistinct(error);
      const double off = static_cast<double>(estimate - size) / static_cast<double>(size);
      misses += std::abs(off) > error ? 1 : 0;
      bias += off / 300;
    }
    CAPTURE(error);
    CHECK(misses < 3);
    CHECK(std::abs(bias) < error / 10);
  }
}

TEST_CASE("countApproxDistinct ignores repeats and partitioning") {
  const auto estimate = [](number size, number partitions) {
    return sf::range(make_context(), 0, size, 1, partitions) |
           sf::map([](number n) { return "user-" + std::to_string(n % 5000); }) | sf::countApproxDistinct;
  };
  CHECK(estimate(0, 3) == 0);
  CHECK(std::abs(estimate(5000, 1) - 5000) <= 250);
  CHECK(estimate(40'000, 7) == estimate(5000, 1));
  CHECK_FAILS(sf::error, "countApproxDistinct: the relative error must be between 0.001 and 1, not 1e-07",
              sf::countApproxDistinct(1e-7));
}
