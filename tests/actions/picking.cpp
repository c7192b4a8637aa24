#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <range/v3/range/conversion.hpp>
#include <range/v3/view/take.hpp>

#include <atomic>
#include <cmath>
#include <limits>
#include <ranges>
#include <set>

using namespace test;

namespace {

numbers prefix(numbers records, number size) {
  records.resize(std::min(records.size(), static_cast<std::size_t>(size)));
  return records;
}

/// 0 to `size`, counting the records that are computed.
sf::dataset<number> watched(const sf::context& ctx, number size, number partitions,
                            std::atomic<number>& computed) {
  return sf::range(ctx, 0, size, 1, partitions) | sf::filter([&](number) { return ++computed > 0; });
}

}  // namespace

TEST_CASE("take, first and isEmpty look past empty partitions") {
  for_each_layout([](const sf::context& ctx, number partitions) {
    for (const number size : {0, 1, 5, 3000}) {
      const auto input = spread(ctx, up_to(size), partitions);
      for (const number wanted : {0, 1, 4, 2500, 4000})
        CHECK((input | sf::take(wanted)) == prefix(up_to(size), wanted));
      CHECK((input | sf::isEmpty) == (size == 0));
      if (size > 0) CHECK((input | sf::first) == 0);
    }
  });
  CHECK_FAILS(sf::error, "first: the dataset is empty", sf::emptyDataset<number>() | sf::first);
  CHECK_FAILS(sf::error, "take: the number of records cannot be negative, but is -1", sf::take(-1));
}

TEST_CASE("take computes no more than it needs") {
  const sf::context ctx = make_context();
  std::atomic<number> computed = 0;
  const auto billion = sf::range(ctx, 0, 1'000'000'000) | sf::filter([&](number) { return ++computed > 0; });
  CHECK((billion | sf::take(0)).empty());
  CHECK(ctx.jobs().empty());
  CHECK((billion | sf::take(3)) == up_to(3));
  CHECK(over_all_ranks(computed) == 3);
  CHECK(last_job_tasks(ctx) == std::vector<std::size_t>{1});
}

TEST_CASE("take stops an endless flatMap, also through a dataset, a union and a coalesce") {
  const auto endless =
      sf::range(make_context(), 0, 1) | sf::flatMap([](number n) { return std::views::iota(n); });
  const sf::dataset<number> erased = endless;
  CHECK((endless | sf::take(3)) == up_to(3));
  CHECK((sf::dataset(erased | sf::unionAll(erased) | sf::coalesce(1)) | sf::take(3)) == up_to(3));
  CHECK_FALSE((erased | sf::isEmpty));
}

TEST_CASE("the rounds of take share one run of the shuffle") {
  const sf::context ctx = make_context();
  std::atomic<number> computed = 0;
  CHECK((sf::dataset(watched(ctx, 10, 1, computed) | sf::repartition(30)) | sf::take(20)).size() == 10);
  CHECK(ctx.jobs().size() > 1);
  CHECK(over_all_ranks(computed) == 10);
}

TEST_CASE("top, takeOrdered, min and max match a stable sort, so the earlier of equals wins") {
  numbers records;
  for (const auto& [key, position] : random_entries(2000, 30, 1)) records.push_back(10'000 * key + position);
  const auto by_key = [](number a, number b) { return a / 10'000 < b / 10'000; };
  numbers ascending = records;
  numbers descending = records;
  std::stable_sort(ascending.begin(), ascending.end(), by_key);
  std::stable_sort(descending.begin(), descending.end(), [&](number a, number b) { return by_key(b, a); });
  for_each_layout([&](const sf::context& ctx, number partitions) {
    const auto input = spread(ctx, records, partitions);
    for (const number wanted : numbers{0, 1, 33, 500, std::numeric_limits<number>::max()}) {
      CHECK((input | sf::takeOrdered(wanted, by_key)) == prefix(ascending, wanted));
      CHECK((input | sf::top(wanted, by_key)) == prefix(descending, wanted));
    }
    CHECK((input | sf::min(by_key)) == ascending.front());
    CHECK((input | sf::max(by_key)) == descending.front());
  });
}

TEST_CASE("by default NaN is the greatest number") {
  const auto input = spread<double>(make_context(), {2, std::nan(""), -1, 5}, 2);
  CHECK((input | sf::min) == -1);
  CHECK(std::isnan(input | sf::max));
  CHECK((input | sf::takeOrdered(3)) == std::vector<double>{-1, 2, 5});
  CHECK_FAILS(sf::error, "max: the dataset is empty", sf::emptyDataset<double>() | sf::max);
}

TEST_CASE("takeSample draws exactly as many as it can, and repeats from its seed") {
  const numbers expected = spread(make_context(), up_to(100), 1) | sf::takeSample(false, 30, 1);
  CHECK(std::set(expected.begin(), expected.end()).size() == 30);
  for_each_layout([&](const sf::context& ctx, number partitions) {
    const auto input = spread(ctx, up_to(100), partitions);
    CHECK((input | sf::takeSample(false, 30, 1)) == expected);
    CHECK(sorted(input | sf::takeSample(false, 500, 2)) == up_to(100));
    CHECK((input | sf::takeSample(true, 500, 3)).size() == 500);
    CHECK((spread(ctx, numbers{}, partitions) | sf::takeSample(true, 5, 4)).empty());
  });
}

TEST_CASE("takeSample makes every ordered draw equally likely") {
  const auto input = spread(make_context({.threads = 1}), up_to(4), 2);
  for (const bool with_replacement : {false, true}) {
    const std::size_t outcomes = with_replacement ? 16 : 12;
    std::map<numbers, int> seen;
    for (std::uint64_t seed = 0; seed < 200 * outcomes; ++seed)
      ++seen[input | sf::takeSample(with_replacement, 2, seed)];
    CHECK(seen.size() == outcomes);
    for (const auto& outcome : seen) CHECK(std::abs(outcome.second - 200) < 60);
  }
}

TEST_CASE("toLocalIterator gives every record in order") {
  for_each_layout([](const sf::context& ctx, number partitions) {
    for (const number size : {0, 3, 9000}) {
      const sf::stream<number> records = spread(ctx, up_to(size), partitions) | sf::toLocalIterator;
      CHECK(numbers(records.begin(), records.end()) == up_to(size));
    }
  });
}

TEST_CASE("toLocalIterator is lazy, and works with standard and range-v3 views") {
  static_assert(std::ranges::input_range<sf::stream<number>>);
  std::atomic<number> computed = 0;
  const sf::stream<number> records =
      watched(make_context(), number{1} << 50, 4, computed) | sf::toLocalIterator;
  CHECK(over_all_ranks(computed) == 0);
  CHECK((records | ranges::views::take(3) | ranges::to<numbers>) == up_to(3));
  CHECK(*(records | std::views::filter([](number n) { return n > 100; })).begin() == 101);
  CHECK(over_all_ranks(computed) < 10'000);
}

TEST_CASE("toLocalIterator keeps throwing after a failure, rather than skip what was lost") {
  const auto fail_at_two = [](number n) { return n != 2 ? n : throw std::domain_error("two"); };
  const auto records =
      sf::dataset(sf::range(make_context(), 0, 4, 1, 4) | sf::map(fail_at_two)) | sf::toLocalIterator;
  for (int attempt = 0; attempt < 2; ++attempt)
    CHECK_FAILS_IN_TASK(std::domain_error, "two", numbers(records.begin(), records.end()));
}

TEST_CASE("foreach and foreachPartition visit each partition in order") {
  for_each_layout([](const sf::context& ctx, number partitions) {
    const auto input = spread(ctx, up_to(100 * partitions), partitions);
    std::vector<numbers> seen(static_cast<std::size_t>(partitions));
    const auto note = [&](number n) { seen[static_cast<std::size_t>(n / 100)].push_back(n); };
    const auto check_seen = [&] {
      const std::vector<numbers> expected = sliced(up_to(100 * partitions), partitions);
      for (std::size_t i = 0; i < seen.size(); ++i) {
        CHECK(over_all_ranks(seen[i].empty() ? 0 : 1) == 1);
        if (!seen[i].empty()) CHECK(seen[i] == expected[i]);
      }
    };
    input | sf::foreach (note);
    check_seen();

    std::atomic<number> calls = 0;
    const auto note_all = sf::foreachPartition([&](auto&& records) {
      ++calls;
      for (const number n : records) note(n);
    });
    for (numbers& partition : seen) partition.clear();
    input | note_all;
    spread(ctx, numbers{}, partitions) | note_all;
    check_seen();
    CHECK(over_all_ranks(calls) == 2 * partitions);
  });
}
