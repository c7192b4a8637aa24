#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <cmath>
#include <limits>

using namespace test;

namespace {

constexpr number size = 80'000;

numbers sampled(bool with_replacement, double fraction, std::uint64_t seed, number threads = 2) {
  return sf::range(make_context({.threads = threads}), 0, size, 1, 8) |
         sf::sample(with_replacement, fraction, seed) | sf::collect;
}

/// Within five standard deviations of the number of successes in `trials`.
Approx about(double trials, double chance) {
  return Approx(trials * chance).margin(5 * std::sqrt(trials * chance * (1 - chance)));
}

double size_of(const auto& records) { return static_cast<double>(records.size()); }

}  // namespace

TEST_CASE("a sample repeats from its seed on any number of threads") {
  for (const bool with_replacement : {false, true}) {
    for (const number threads : thread_counts)
      CHECK((sampled(with_replacement, 0.3, 1, threads) == sampled(with_replacement, 0.3, 1)));
    CHECK((sampled(with_replacement, 0.3, 1) != sampled(with_replacement, 0.3, 2)));
  }
}

TEST_CASE("a sample without replacement keeps its fraction of the records, once each and in order") {
  for (const double fraction : {0.0, 0.01, 0.5, 1.0}) {
    const numbers kept = sampled(false, fraction, 3);
    CHECK(size_of(kept) == about(size, fraction));
    CHECK((std::ranges::adjacent_find(kept, std::greater_equal{}) == kept.end()));
  }
}

TEST_CASE("a sample with replacement repeats each record a Poisson number of times") {
  for (const double mean : {0.2, 3.0}) {
    std::vector<int> copies(size);
    for (const number n : sampled(true, mean, 4)) ++copies[static_cast<std::size_t>(n)];
    for (int times = 0; times < 4; ++times) {
      const double chance = std::exp(-mean) * std::pow(mean, times) / std::tgamma(times + 1);
      CHECK(static_cast<double>(std::ranges::count(copies, times)) == about(size, chance));
    }
  }
  CHECK(sampled(true, 0, 4).empty());
}

TEST_CASE("partitions and neighbouring seeds keep unrelated positions") {
  constexpr number each = size / 8;
  std::vector<std::vector<bool>> kept(16, std::vector<bool>(each));
  for (const std::size_t seed : {0U, 1U}) {
    for (const number n : sampled(false, 0.5, seed))
      kept[8 * seed + static_cast<std::size_t>(n / each)][static_cast<std::size_t>(n % each)] = true;
  }
  for (std::size_t a = 0; a < kept.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double agree = std::inner_product(kept[a].begin(), kept[a].end(), kept[b].begin(), 0.0,
                                              std::plus{}, std::equal_to{});
      CHECK(agree == about(each, 0.5));
    }
  }
}

TEST_CASE("sampleByKey gives each key its own fraction, and refuses a key that has none") {
  const auto pairs = sf::range(make_context(), 0, 60'000) | sf::keyBy([](number n) { return n % 3; });
  const auto keys_kept = [&](const std::map<number, double>& fractions) {
    return pairs | sf::sampleByKey(false, fractions, 5) | sf::keys | sf::collect;
  };
  const numbers keys = keys_kept({{0, 0.0}, {1, 0.25}, {2, 1.0}});
  CHECK(std::ranges::count(keys, 0) == 0);
  CHECK(static_cast<double>(std::ranges::count(keys, 1)) == about(20'000, 0.25));
  CHECK(std::ranges::count(keys, 2) == 20'000);
  CHECK_FAILS(sf::error, "sampleByKey: a record's key is not among the 2", keys_kept({{0, 0.5}, {1, 0.5}}));
}

TEST_CASE("randomSplit after a shuffle, with no cache, gives each record to exactly one part") {
  const auto shuffled = sf::range(make_context({.threads = 8}), 0, 10'000, 1, 5) | sf::repartition(7);
  std::vector<numbers> parts;
  for (const auto& part : shuffled | sf::randomSplit({3, 0, 1}, 6)) parts.push_back(records_of(part));
  CHECK(sorted(flattened(parts)) == up_to(10'000));
  CHECK(size_of(parts.at(0)) == about(10'000, 0.75));
  CHECK(parts.at(1).empty());
}

TEST_CASE("a fraction or weight that makes no sense is refused, and quoted as given") {
  CHECK_FAILS(sf::error, "sample: the fraction must be between 0 and 1, not 1.5", sf::sample(false, 1.5, 0));
  CHECK_FAILS(sf::error, "not -1e-09", sf::sample(true, -1e-9, 0));
  CHECK_FAILS(sf::error, "not nan", sf::sample(false, std::numeric_limits<double>::quiet_NaN(), 0));
  CHECK_FAILS(sf::error, "randomSplit: a weight cannot be -1", sf::randomSplit({2, -1}, 0));
  CHECK_FAILS(sf::error, "randomSplit: the 2 weights must have a positive", sf::randomSplit({0, 0}, 0));
}
