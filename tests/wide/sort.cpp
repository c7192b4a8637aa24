#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <atomic>

using namespace test;

namespace {

using text_entries = std::vector<std::pair<std::string, number>>;

bool no_key_spans_partitions(const std::vector<entries>& partitions) {
  std::map<number, const entries*> homes;
  for (const entries& partition : partitions) {
    for (const entry& each : partition) {
      if (homes.try_emplace(each.first, &partition).first->second != &partition) return false;
    }
  }
  return true;
}

entries with_keys(number size, const std::function<number(number)>& key_at) {
  entries result;
  for (number i = 0; i < size; ++i) result.emplace_back(key_at(i), i);
  return result;
}

}  // namespace

TEST_CASE("sortByKey is stable in either direction, and equal keys share a partition") {
  for (const entries& input :
       {entries{}, entries{{1, 1}}, random_entries(500, 1, 1), random_entries(3000, 400, 2)}) {
    const entries ascending = sorted_by_key(input);
    const entries descending = sorted_by_key(input, std::greater{});
    for_each_layout([&](const sf::context& ctx, number partitions) {
      const auto parts = partitions_of(spread(ctx, input, partitions) | sf::sortByKey);
      CHECK(std::ssize(parts) == partitions);
      CHECK(flattened(parts) == ascending);
      CHECK(no_key_spans_partitions(parts));
      CHECK(records_of(spread(ctx, input, partitions) | sf::sortByKey(std::greater{}, 5)) == descending);
    });
  }
  CHECK(records_of(sf::emptyDataset<entry>() | sf::sortByKey).empty());
}

TEST_CASE("a comparator may take different keys for equal, and they keep their order") {
  const entries input = random_entries(40'000, 10'000, 3);
  const auto by_last_digits = [](number a, number b) { return a % 100 < b % 100; };
  CHECK((records_of(spread(make_context(), input, 7) | sf::sortByKey(by_last_digits, 3)) ==
         sorted_by_key(input, by_last_digits)));
}

TEST_CASE("large inputs of awkward shapes are sorted stably") {
  dice random(4);
  const std::map<std::string, std::function<number(number)>> shapes{
      {"all 64 bits", [](number i) { return compose::operand(i); }},
      {"sorted", [](number i) { return i / 3; }},
      {"reversed", [](number i) { return -i; }},
      {"a dominant key", [&](number i) { return i % 10 != 0 ? 500 : random.below(1000); }},
      {"clusters at every scale",
       [&](number) { return (number{1} << random.below(63)) + random.below(40); }}};
  const sf::context ctx = make_context();
  for (const auto& [name, key_at] : shapes) {
    CAPTURE(name);
    const entries input = with_keys(250'000, key_at);
    CHECK((records_of(spread(ctx, input, 5) | sf::sortByKey(2)) == sorted_by_key(input)));
  }
}

TEST_CASE("a sort's partitions are about even, however uneven its input's were") {
  const sf::context ctx = make_context();
  const auto uneven = spread(ctx, with_keys(90'000, std::identity{}), 1) |
                      sf::unionAll(spread(ctx, with_keys(10'000, std::negate{}), 20));
  for (const entries& partition : partitions_of(sf::dataset(uneven) | sf::sortByKey(10))) {
    CHECK(partition.size() > 5000);
    CHECK(partition.size() < 15'000);
  }
}

TEST_CASE("strings with long common prefixes are sorted by their bytes") {
  dice random(5);
  const sf::context ctx = make_context();
  for (const std::size_t prefix : {0U, 6U, 13U, 55U, 300U}) {
    CAPTURE(prefix);
    text_entries input;
    for (number i = 0; i < 15'000; ++i)
      input.emplace_back(std::string(prefix, 'p') + random_text(random, random.below(10), {"\0a\xff", 3}), i);
    CHECK(((spread(ctx, input, 3) | sf::sortByKey | sf::collect) == sorted_by_key(input)));
  }
}

TEST_CASE("sortBy computes its input and each key once, in one job") {
  const sf::context ctx = make_context();
  std::atomic<number> calls = 0;
  const auto remainder = [&](number n) {
    ++calls;
    return n % 3;
  };
  CHECK((sf::range(ctx, 0, 7) | sf::sortBy(remainder, std::greater{}, 2) | sf::collect) ==
        numbers{2, 5, 1, 4, 0, 3, 6});
  CHECK(over_all_ranks(calls) == 7);
  CHECK(ctx.jobs().size() == 1);
  CHECK(last_job_tasks(ctx) == std::vector<std::size_t>{4, 2});
}

TEST_CASE("partitionBy keeps the input's order, and repartitionAndSortWithinPartitions then sorts") {
  const entries input = random_entries(4000, 500, 6);
  std::vector<entries> placed(4);
  for (const entry& each : input) placed[static_cast<std::size_t>(each.first % 3)].push_back(each);
  std::vector<entries> ordered = placed;
  for (entries& partition : ordered) partition = sorted_by_key(partition, std::greater{});

  const auto by_remainder = sf::custom_partitioner(4, [](number key) { return key % 3; });
  for_each_layout([&](const sf::context& ctx, number partitions) {
    const auto pairs = spread(ctx, input, partitions);
    CHECK(partitions_of(pairs | sf::partitionBy(by_remainder)) == placed);
    CHECK(partitions_of(pairs | sf::repartitionAndSortWithinPartitions(by_remainder, std::greater{})) ==
          ordered);
  });
}

TEST_CASE("a sort refuses a count below 1") {
  CHECK_FAILS(sf::error, "sortByKey: the number of partitions",
              spread(make_context(), entries{}, 1) | sf::sortByKey(0));
}
