#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <cmath>
#include <limits>

using namespace test;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

sf::dataset<double> reals(const std::vector<double>& values, number partitions = 3, number threads = 2) {
  return spread(make_context({.threads = threads}), values, partitions);
}

sf::dataset<number> integers(const numbers& values, number partitions = 4) {
  return spread(make_context(), values, partitions);
}

void append(numbers& list, number value) { list.push_back(value); }

void concatenate(numbers& list, const numbers& more) { list.insert(list.end(), more.begin(), more.end()); }

}  // namespace

TEST_CASE("reductions meet the records in input order") {
  for (const number size : {1, 5, 9000}) {
    numbers operands = up_to(size);
    std::ranges::transform(operands, operands.begin(), compose::operand);
    const number expected = std::accumulate(operands.begin(), operands.end(), compose::neutral, compose{});
    for_each_layout([&](const sf::context& ctx, number partitions) {
      const auto input = spread(ctx, operands, partitions);
      CHECK((input | sf::count) == size);
      CHECK((input | sf::reduce(compose{})) == expected);
      CHECK((input | sf::fold(compose::neutral, compose{})) == expected);
      CHECK((input | sf::aggregate(numbers{}, append, concatenate)) == operands);
      for (const number depth : {1, 2, 5}) {
        CHECK((input | sf::treeReduce(compose{}, depth)) == expected);
        CHECK((input | sf::treeAggregate(compose::neutral, compose{}, compose{}, depth)) == expected);
      }
    });
  }
}

TEST_CASE("a tree reduction adds a stage for each level that saves merges") {
  const sf::context ctx = make_context();
  spread(ctx, up_to(100), 64) | sf::treeReduce(compose{}, 3);
  CHECK(last_job_tasks(ctx) == std::vector<std::size_t>{64, 16, 4});
  CHECK_FAILS(sf::error, "treeReduce: the depth must be at least 1, not 0", sf::treeReduce(compose{}, 0));
}

TEST_CASE("the zero of fold enters once for each partition and once more, as in Spark") {
  CHECK((integers({1, 2, 3, 4}, 2) | sf::fold(10, std::plus{})) == 40);
  CHECK((integers({number{1} << 40}) | sf::fold(0, std::plus{})) == number{1} << 40);
}

TEST_CASE("an aggregate that outgrows the type of its zero is an error, not a wrapped number") {
  CHECK((integers(up_to(100)) | sf::aggregate(0, std::plus{}, std::plus{})) == 4950);
  CHECK_FAILS(sf::error, "does not fit",
              integers(up_to(100'000), 1) | sf::aggregate(0, std::plus{}, std::plus{}));
}

TEST_CASE("of nothing, count and sum are 0, and an action with no answer throws") {
  for (const sf::dataset<number>& nothing : {integers({}), sf::emptyDataset<number>()}) {
    CHECK((nothing | sf::count) == 0);
    CHECK((nothing | sf::sum) == 0);
    CHECK((nothing | sf::treeAggregate(compose::neutral, compose{}, compose{})) == compose::neutral);
    CHECK_FAILS(sf::error, "reduce: the dataset is empty", nothing | sf::reduce(compose{}));
    CHECK_FAILS(sf::error, "treeReduce: the dataset is empty", nothing | sf::treeReduce(compose{}));
  }
  CHECK_FAILS(sf::error, "mean: the dataset is empty", reals({}) | sf::mean);
  CHECK_FAILS(sf::error, "stats: the dataset is empty", reals({}) | sf::stats);
  CHECK_FAILS(sf::error, "histogram: the dataset is empty", reals({}) | sf::histogram(2));
}

TEST_CASE("an integer sum has 64 bits, and overflows only if the total does") {
  constexpr number most = std::numeric_limits<number>::max();
  CHECK((std::vector(4, 2'000'000'000) | sf::sum) == 8'000'000'000);
  for (const number partitions : partition_counts) {
    CHECK((integers({most, most, -most, -1}, partitions) | sf::sum) == most - 1);
    CHECK((integers({-most, -1}, partitions) | sf::sum) == -most - 1);
    CHECK_FAILS(sf::error, "sum: the total overflows", integers({most, 1}, partitions) | sf::sum);
    CHECK_FAILS(sf::error, "sum: the total overflows", integers({-most, -2}, partitions) | sf::sum);
  }
}

TEST_CASE("floats are summed in partition order on any number of threads") {
  for (const number threads : thread_counts) {
    for (int round = 0; round < 20; ++round) CHECK((reals({1e16, 1, -1e16, 1}, 4, threads) | sf::sum) == 1);
  }
}

TEST_CASE("statistics stay accurate when the spread is tiny beside the values") {
  constexpr double size = 1001;
  std::vector<double> values;
  for (const number n : up_to(1001)) values.push_back(1e9 + static_cast<double>(n));
  const double variance = (size * size - 1) / 12;
  for (const number partitions : partition_counts) {
    const auto input = reals(values, partitions);
    const sf::statistics all = input | sf::stats;
    CHECK(
        std::vector{static_cast<double>(all.count), all.sum, all.mean, all.min, all.max, input | sf::mean} ==
        std::vector{size, size * (1e9 + 500), 1e9 + 500, 1e9, 1e9 + 1000, 1e9 + 500});
    for (const double found :
         {all.variance, std::pow(all.stdev, 2), input | sf::variance, std::pow(input | sf::stdev, 2)})
      CHECK(found == Approx(variance).epsilon(1e-9));
    for (const double found : {input | sf::sampleVariance, std::pow(input | sf::sampleStdev, 2)})
      CHECK(found == Approx(variance * size / (size - 1)).epsilon(1e-9));
  }
  CHECK(std::isnan(reals({7}) | sf::sampleVariance));
}

TEST_CASE("in statistics, as in sorts, NaN is the greatest number") {
  for (const number partitions : partition_counts) {
    const sf::statistics some = reals({not_a_number, 2, 1}, partitions) | sf::stats;
    CHECK(some.min == 1);
    CHECK(std::isnan(some.max));
    CHECK(std::isnan((reals({not_a_number}, partitions) | sf::stats).min));
  }
}

TEST_CASE("a histogram's last bucket includes its upper edge, and what lies outside is left out") {
  const auto input = reals({-1, 0, 0.5, 1, 4.9, 5, 10, 10.1, not_a_number, infinity});
  CHECK((input | sf::histogram({0, 1, 5, 10})).counts == numbers{2, 2, 2});
  CHECK((input | sf::histogram({-infinity, 0, infinity})).counts == numbers{1, 8});
}

TEST_CASE("a histogram of a count cuts the range evenly, in two jobs") {
  const sf::context ctx = make_context();
  const sf::histogram_result even = spread<double>(ctx, {0, 1, 3, not_a_number, 8}, 3) | sf::histogram(4);
  CHECK(even.edges == std::vector<double>{0, 2, 4, 6, 8});
  CHECK(even.counts == numbers{2, 1, 0, 1});
  CHECK(ctx.jobs().size() == 2);
  CHECK((reals({3, 3}) | sf::histogram(5)).counts == numbers{2});
  CHECK((reals({-1.5e308, 1, 1.5e308}) | sf::histogram(2)).counts == numbers{1, 2});
}

TEST_CASE("a histogram refuses buckets that make no sense") {
  CHECK_FAILS(sf::error, "histogram: the number of buckets", sf::histogram(0));
  CHECK_FAILS(sf::error, "needs at least 2 edges, not 1", sf::histogram(std::vector{1.0}));
  CHECK_FAILS(sf::error, "edges must increase, but 1e-07 follows 2e-07", sf::histogram({2e-7, 1e-7}));
  CHECK_FAILS(sf::error, "cannot cut an infinite range into 2", reals({0, infinity}) | sf::histogram(2));
}
