#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <limits>

using namespace test;

namespace {

using pairs = sf::dataset<entry>;
using tasks = std::vector<std::size_t>;

pairs summed(const pairs& input) { return input | sf::reduceByKey(std::plus{}); }

pairs joined(const pairs& left, const pairs& right) {
  return left | sf::join(right) | sf::mapValues([](number a, number b) { return a - b; });
}

auto by_remainder(number partitions, number divisor) {
  return sf::custom_partitioner(partitions, [divisor](number key) { return key % divisor; });
}

struct placed_pairs {
  /// The tasks of each stage that `input` takes.
  tasks run(const pairs& input) const {
    records_of(input);
    return last_job_tasks(ctx);
  }

  /// Filled at once, so that later jobs show only their own stages.
  static pairs cached(const pairs& input) {
    pairs result = input | sf::cache;
    records_of(result);
    return result;
  }

  sf::context ctx = make_context();
  entries records = random_entries(600, 100, 1);
  entries sums = reduced(records, std::plus{});
  pairs plain = spread(ctx, records, 5);
  pairs hashed = cached(plain | sf::partitionBy(3));
};

}  // namespace

TEST_CASE_METHOD(placed_pairs,
                 "operators that cannot change keys keep the partitioner, and spare a shuffle") {
  const auto same = [](auto&& all) { return all; };
  for (const pairs& kept :
       std::vector<pairs>{hashed, hashed | sf::filter([](const entry&) { return true; }),
                          hashed | sf::mapValues(std::identity{}),
                          hashed | sf::flatMapValues([](number n) { return std::optional(n); }),
                          hashed | sf::sample(false, 1, 0), hashed | sf::filterByRange(0, 100),
                          hashed | sf::named("kept"), hashed | sf::mapPartitions(same, true),
                          hashed | sf::distinct, hashed | sf::partitionBy(sf::hash_partitioner{3})}) {
    CHECK((kept | sf::hasPartitioner));
    CHECK(sorted(records_of(summed(kept))) == sums);
    CHECK(last_job_tasks(ctx) == tasks{3});
  }
}

TEST_CASE_METHOD(placed_pairs, "operators that may change keys or move records forget the partitioner") {
  const auto same = [](auto&& all) { return all; };
  CHECK_FALSE((plain | sf::hasPartitioner));
  CHECK_FALSE((hashed | sf::flatMap([](entry each) { return std::optional(each); }) | sf::hasPartitioner));
  CHECK_FALSE((hashed | sf::values | sf::keyBy(std::identity{}) | sf::hasPartitioner));
  CHECK_FALSE((hashed | sf::mapPartitions(same) | sf::hasPartitioner));
  CHECK_FALSE((hashed | sf::zipWithUniqueId | sf::hasPartitioner));
  CHECK_FALSE((hashed | sf::coalesce(2) | sf::hasPartitioner));
  CHECK_FALSE((hashed | sf::repartition(3) | sf::hasPartitioner));
  CHECK_FALSE((hashed | sf::distinct(4) | sf::hasPartitioner));
  CHECK(records_of(summed(summed(plain) | sf::map([](number, number) { return entry{0, 1}; }))) ==
        entries{{0, std::ssize(sums)}});
}

TEST_CASE_METHOD(placed_pairs, "a join shuffles only the sides that are not in place") {
  const entries expected = sorted(records_of(joined(plain, plain)));
  CHECK(last_job_tasks(ctx) == tasks{5, 5, 5});
  const auto check = [&](const pairs& left, const pairs& right, const tasks& stages) {
    CHECK((sorted(records_of(joined(left, right))) == expected));
    CHECK(last_job_tasks(ctx) == stages);
  };
  check(hashed, plain, {5, 3});
  check(plain, hashed, {5, 3});
  check(hashed, hashed, {3});
  check(hashed, cached(plain | sf::partitionBy(4)), {3, 4});
  check(cached(plain | sf::sortByKey(2)), plain, {5, 2});
  check(plain, plain | sf::sortByKey(2), {5, 5, 2});
}

TEST_CASE_METHOD(placed_pairs, "a custom partitioner equals only its own copies") {
  const auto thirds = by_remainder(3, 3);
  const pairs placed = cached(plain | sf::partitionBy(thirds));
  CHECK(run(placed | sf::reduceByKey(std::plus{}, thirds)) == tasks{3});
  CHECK(run(placed | sf::reduceByKey(std::plus{}, by_remainder(3, 3))) == tasks{3, 3});
  CHECK(run(placed | sf::reduceByKey(std::plus{}, 3)) == tasks{3, 3});
}

TEST_CASE_METHOD(placed_pairs, "unionAll keeps a partitioner that both sides have") {
  CHECK(run(summed(hashed | sf::unionAll(hashed))) == tasks{3});
  // On ranks, a stage first sends the cache's partitions to the tasks that the union has moved.
  CHECK(run(summed(hashed | sf::unionAll(plain))) == (ctx.ranks() == 1 ? tasks{8, 8} : tasks{3, 8, 8}));
  CHECK(sorted(records_of(summed(hashed | sf::unionAll(hashed)))) ==
        sorted(records_of(summed(plain | sf::unionAll(plain)))));
}

TEST_CASE_METHOD(placed_pairs, "a shuffle that feeds two branches runs once") {
  const pairs shared = summed(plain);
  CHECK(run(joined(shared, shared | sf::mapValues(std::identity{}))) == tasks{5, 5});
}

TEST_CASE_METHOD(placed_pairs, "lookup runs one task if there is a partitioner, and all if not") {
  const auto groups = grouped(records);
  const std::map<number, numbers> expected(groups.begin(), groups.end());
  for (const pairs& input : std::vector<pairs>{plain, hashed, plain | sf::partitionBy(by_remainder(8, 7)),
                                               plain | sf::sortByKey(4)}) {
    for (number key = 0; key < 110; key += 3) {
      CHECK((input | sf::lookup(key)) == (expected.contains(key) ? expected.at(key) : numbers{}));
      CHECK(last_job_tasks(ctx).back() == (input | sf::hasPartitioner ? 1 : 5));
    }
  }
}

TEST_CASE_METHOD(placed_pairs, "a partitioner that is out of range names the operator and the numbers") {
  const auto placed = [&](number key) {
    return records_of(spread(ctx, entries{{key, 0}}, 1) | sf::partitionBy(by_remainder(3, 9)));
  };
  CHECK_FAILS(sf::error, "partitionBy: the custom_partitioner returned 3, but there are 3 partitions",
              placed(3));
  CHECK_FAILS(sf::error, "returned -1, but there are 3", placed(-1));
  CHECK_FAILS(sf::error, "custom_partitioner: the number of partitions", by_remainder(0, 1));
  CHECK(placed(2) == entries{{2, 0}});
}

TEST_CASE("keys with a regular stride spread evenly") {
  const sf::context ctx = make_context();
  for (const number stride :
       {number{1}, number{-1}, number{64}, number{1000}, number{1} << 20, number{1} << 32, number{1} << 48}) {
    entries strided;
    for (number i = 0; i < 12'800; ++i) strided.emplace_back(i * stride, i);
    for (const entries& partition : partitions_of(spread(ctx, strided, 2) | sf::partitionBy(64))) {
      CAPTURE(stride);
      REQUIRE(partition.size() > 130);
      REQUIRE(partition.size() < 270);
    }
  }
  const entries extremes{
      {std::numeric_limits<number>::min(), 0}, {std::numeric_limits<int>::min(), 0}, {-1, 0}, {0, 0}};
  CHECK(sorted(records_of(spread(ctx, extremes, 1) | sf::partitionBy(3))) == extremes);
}
