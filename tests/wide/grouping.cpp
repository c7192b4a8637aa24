#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <set>

using namespace test;

namespace {

using groups = std::vector<std::pair<number, numbers>>;

std::pair<number, numbers> listed(number key, const sf::stream<number>& values) {
  return {key, {values.begin(), values.end()}};
}

numbers random_numbers(number size, number bound, std::uint64_t seed) {
  numbers result;
  for (const entry& each : random_entries(size, bound, seed)) result.push_back(each.first);
  return result;
}

numbers without_repeats(const numbers& records) {
  const std::set<number> different(records.begin(), records.end());
  return {different.begin(), different.end()};
}

}  // namespace

TEST_CASE("groupByKey and mapGroups give each key its own values, in input order") {
  for (const entries& input : {entries{}, entries{{1, 1}, {2, 2}, {3, 3}}, random_entries(5000, 3, 1),
                               random_entries(3000, 2000, 2)}) {
    const groups expected = grouped(input);
    for_each_layout([&](const sf::context& ctx, number partitions) {
      CHECK(sorted_by_key(spread(ctx, input, partitions) | sf::groupByKey | sf::collect) == expected);
      CHECK(sorted_by_key(spread(ctx, input, partitions) | sf::mapGroups(listed, 3) | sf::collect) ==
            expected);
    });
  }
}

TEST_CASE("a large bucket that seems to have one key is read once, whether or not others come late") {
  constexpr number size = 20'000;
  const sf::context ctx = make_context({.tuning = {.bucket_bytes = 4096}});
  for (const number late_keys : {0, 3000}) {
    entries records;
    std::map<number, numbers> expected;
    for (number i = 0; i < size + late_keys; ++i) {
      records.emplace_back(i < size ? 0 : i, i);
      expected[records.back().first].push_back(i);
    }
    const auto groups = records_of(spread(ctx, records, 3) | sf::groupByKey(1));
    CHECK(groups.size() == expected.size());
    CHECK((std::map(groups.begin(), groups.end()) == expected));
    CHECK(last_job(ctx).stages[1].shuffle_read_records == size + late_keys);
    CHECK(last_job(ctx).stages[1].shuffle_read_bytes == last_job(ctx).stages[0].shuffle_write_bytes);
  }
}

TEST_CASE("groupBy gives the same groups at every action") {
  const auto by_parity = sf::range(make_context(), 0, 6) | sf::groupBy([](number n) { return n % 2; });
  for (int round = 0; round < 3; ++round)
    CHECK(sorted_by_key(by_parity | sf::collect) == groups{{0, {0, 2, 4}}, {1, {1, 3, 5}}});
}

TEST_CASE("mapGroups sorts each group stably by its order") {
  const entries input = random_entries(3000, 4, 3);
  const auto by_last_digit = [](number a, number b) { return a % 10 < b % 10; };
  groups by_digit = grouped(input);
  groups descending = grouped(input);
  for (auto& group : by_digit) std::stable_sort(group.second.begin(), group.second.end(), by_last_digit);
  for (auto& group : descending) std::ranges::reverse(group.second);

  const auto pairs = spread(make_context(), input, 5);
  CHECK(sorted_by_key(pairs | sf::mapGroups(listed, by_last_digit) | sf::collect) == by_digit);
  CHECK(sorted_by_key(pairs | sf::mapGroups(listed, std::greater{}, 2) | sf::collect) == descending);
}

TEST_CASE("values that mapGroups leaves unread do not reach the next group") {
  const entries input = random_entries(200'000, 300, 4);
  const auto only_first = [](number key, auto&& values) { return entry{key, *values.begin()}; };
  CHECK(sorted(spread(make_context(), input, 3) | sf::mapGroups(only_first, 1) | sf::collect) ==
        reduced(input, [](number first, number) { return first; }));
}

TEST_CASE("distinct, intersection and subtract match sets") {
  const numbers left = random_numbers(900, 700, 5);
  for (const numbers& right : {random_numbers(400, 900, 6), numbers{}}) {
    numbers common;
    numbers rest;
    for (const number n : sorted(left)) (std::ranges::count(right, n) > 0 ? common : rest).push_back(n);
    for_each_layout([&](const sf::context& ctx, number partitions) {
      const auto input = spread(ctx, left, partitions);
      const auto other = spread(ctx, right, 3);
      CHECK(sorted(input | sf::distinct | sf::collect) == without_repeats(left));
      CHECK(sorted(input | sf::intersection(other) | sf::collect) == without_repeats(common));
      CHECK(sorted(input | sf::subtract(other) | sf::collect) == rest);
      CHECK(std::ssize(last_job(ctx).stages.back().tasks) == partitions);
    });
  }
}

TEST_CASE("repartition deals records evenly, and each partition keeps the input's order") {
  for_each_layout([](const sf::context& ctx, number partitions) {
    const auto dealt = partitions_of(spread(ctx, up_to(1000), partitions) | sf::repartition(5));
    REQUIRE(dealt.size() == 5);
    CHECK(sorted(flattened(dealt)) == up_to(1000));
    for (const numbers& partition : dealt) {
      CHECK(std::ranges::is_sorted(partition));
      CHECK(std::abs(std::ssize(partition) - 200) <= partitions);
    }
  });
  const auto singles = spread(make_context(), up_to(8), 8);
  for (const numbers& partition : partitions_of(singles | sf::repartition(4))) CHECK(partition.size() == 2);
}

TEST_CASE("grouping and set operators refuse a count below 1") {
  const auto input = spread(make_context(), numbers{1}, 1);
  CHECK_FAILS(sf::error, "groupByKey: the number of partitions",
              spread(make_context(), entries{}, 1) | sf::groupByKey(0));
  CHECK_FAILS(sf::error, "distinct: the number of partitions", input | sf::distinct(0));
  CHECK_FAILS(sf::error, "subtract: the number of partitions", input | sf::subtract(input, 0));
  CHECK_FAILS(sf::error, "repartition: the number of partitions", sf::repartition(0));
}
