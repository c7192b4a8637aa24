#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <range/v3/view/transform.hpp>

#include <atomic>
#include <ranges>

using namespace test;

namespace {

sf::dataset<number> counting(const sf::context& ctx, number begin, number end, number partitions) {
  return sf::range(ctx, begin, end, 1, partitions);
}

number total_of(const sf::stream<number>& records) {
  return std::accumulate(records.begin(), records.end(), number{0});
}

}  // namespace

TEST_CASE("mapPartitions and mapPartitionsWithIndex see each partition once, empty ones too") {
  for_each_layout([](const sf::context& ctx, number partitions) {
    for (const number size : {5, 10'000}) {
      numbers totals;
      entries numbered;
      for (const numbers& slice : sliced(up_to(size), partitions)) {
        totals.push_back(std::accumulate(slice.begin(), slice.end(), number{0}));
        numbered.emplace_back(std::ssize(numbered), totals.back());
      }
      const auto input = counting(ctx, 0, size, partitions);
      const auto total = [](auto&& records) { return numbers{total_of(records)}; };
      const auto with_index = [](number index, auto&& records) {
        return entries{{index, total_of(records)}};
      };
      CHECK(records_of(input | sf::mapPartitions(total)) == totals);
      CHECK(records_of(input | sf::mapPartitionsWithIndex(with_index)) == numbered);
    }
  });
}

TEST_CASE("mapPartitions may return a lazy view of its records, which then stream") {
  const auto input = counting(make_context(), 0, number{1} << 50, 1);
  const auto standard = [](auto&& records) { return records | std::views::take(3); };
  const auto range_v3 = [](auto&& records) { return records | ranges::views::transform(std::negate{}); };
  CHECK(records_of(input | sf::mapPartitions(standard) | sf::mapPartitions(range_v3)) == numbers{0, -1, -2});
}

TEST_CASE("zipPartitions pairs up partitions of any lengths") {
  const sf::context ctx = make_context();
  const auto both = [](auto&& left, auto&& right) { return entries{{total_of(left), total_of(right)}}; };
  CHECK(records_of(counting(ctx, 0, 4, 2) | sf::zipPartitions(counting(ctx, 7, 8, 2), both)) ==
        entries{{1, 0}, {5, 7}});
  CHECK_FAILS(sf::error, "zipPartitions: both sides need the same number of partitions, but have 2 and 3",
              records_of(counting(ctx, 0, 4, 2) | sf::zipPartitions(counting(ctx, 0, 4, 3), both)));
}

TEST_CASE("unionAll gives the partitions of one side and then the other's") {
  const sf::context ctx = make_context();
  const auto input = counting(ctx, 0, 3, 2);
  CHECK(partitions_of(input | sf::unionAll(counting(ctx, 2, 3, 2))) ==
        std::vector<numbers>{{0}, {1, 2}, {}, {2}});
  CHECK(records_of(input | sf::unionAll(sf::emptyDataset<number>())) == up_to(3));
  CHECK(records_of(sf::emptyDataset<number>() | sf::unionAll(input)) == up_to(3));
}

TEST_CASE("unionAll takes a plain range, and joins views with strings") {
  const sf::context ctx = make_context();
  CHECK((sf::parallelize(ctx, sf::tokens("a b")) | sf::unionAll(strings{"c"}) | sf::collect) ==
        strings{"a", "b", "c"});
  CHECK(ctx.jobs().size() == 1);
}

TEST_CASE("zip pairs records by position, however each side's blocks fall") {
  entries expected;
  for (number n = 0; n < 4480; ++n) expected.emplace_back(n, 3 * n);
  for_each_layout([&](const sf::context& ctx, number partitions) {
    const sf::dataset<number> thinned =
        counting(ctx, 0, 13'440, partitions) | sf::filter([](number n) { return n % 3 == 0; });
    CHECK(records_of(counting(ctx, 0, 4480, partitions) | sf::zip(thinned)) == expected);
  });
}

TEST_CASE("zip of unequal sides names both numbers") {
  const sf::context ctx = make_context();
  const auto zipped = [&](number left, number right, number right_partitions = 1) {
    return records_of(counting(ctx, 0, left, 1) | sf::zip(counting(ctx, 0, right, right_partitions)));
  };
  CHECK_FAILS(sf::error, "zip: both sides need the same number of partitions, but have 1 and 2",
              zipped(4, 4, 2));
  CHECK_FAILS(sf::error, "in partition 0 have 5000 and 3", zipped(5000, 3));
  CHECK_FAILS(sf::error, "in partition 0 have 0 and 5000", zipped(0, 5000));
  CHECK_FAILS(sf::error, "have at least", zipped(number{1} << 50, 3));
  CHECK_FAILS(sf::error, "have 3 and at least", zipped(3, number{1} << 50));
}

TEST_CASE("zipWithIndex counts through the partitions, computing its input once") {
  entries expected;
  for (number n = 1; n < 9000; ++n) {
    if (n % 3000 < 1000) expected.emplace_back(n, std::ssize(expected));
  }
  for_each_layout([&](const sf::context& ctx, number partitions) {
    std::atomic<number> calls = 0;
    const auto keep = [&](number n) {
      ++calls;
      return n % 3000 < 1000;
    };
    CHECK(records_of(counting(ctx, 1, 9000, partitions) | sf::filter(keep) | sf::zipWithIndex) == expected);
    CHECK(over_all_ranks(calls) == 8999);
  });
}

TEST_CASE("zipWithIndex needs no stage of its own where planning knows the sizes") {
  const numbers input{7, 5, 3, 1, -1, -3, -5, -7, -9, -11};
  entries expected;
  for (const number n : input) expected.emplace_back(-n, std::ssize(expected));
  for_each_layout([&](const sf::context& ctx, number partitions) {
    const auto number_all = sf::map(std::negate{}) | sf::zipWithIndex;
    const auto of_vector = sf::parallelize(ctx, input, partitions) | number_all;
    STATIC_REQUIRE(sf::stage_count<decltype(of_vector)> == 1);
    CHECK(records_of(of_vector) == expected);
    CHECK(last_job(ctx).stages.size() == 1);
    CHECK(records_of(sf::range(ctx, 7, -12, -2, partitions) | number_all | sf::coalesce(2)) == expected);
  });
}

TEST_CASE("zipWithUniqueId numbers each partition with a stride, even under coalesce") {
  const sf::dataset<entry> numbered = counting(make_context(), 0, 5, 3) | sf::zipWithUniqueId;
  const entries expected{{0, 0}, {1, 1}, {2, 4}, {3, 2}, {4, 5}};
  CHECK(records_of(numbered) == expected);
  CHECK(records_of(numbered | sf::coalesce(1)) == expected);
}

TEST_CASE("cartesian has a partition for each pair of partitions") {
  const sf::context ctx = make_context();
  std::vector<entries> expected;
  for (const numbers& left : sliced(up_to(2), 3)) {
    for (const numbers& right : sliced(up_to(3000), 2)) {
      entries& partition = expected.emplace_back();
      for (const number a : left) {
        for (const number b : right) partition.emplace_back(a, b);
      }
    }
  }
  CHECK(partitions_of(counting(ctx, 0, 2, 3) | sf::cartesian(counting(ctx, 0, 3000, 2))) == expected);
  CHECK(records_of(counting(ctx, 0, 2, 3) | sf::cartesian(sf::emptyDataset<number>())).empty());
  CHECK_FAILS(sf::error, "cartesian: the number of partitions",
              records_of(counting(ctx, 0, 1, 5000) | sf::cartesian(counting(ctx, 0, 1, 5000))));
}

TEST_CASE("coalesce joins neighbours without a shuffle, and never adds partitions") {
  for_each_layout([](const sf::context& ctx, number partitions) {
    for (const number most : {1, 3, 100}) {
      std::vector<numbers> expected;
      for (const auto& run : sliced(sliced(up_to(50), partitions), std::min(most, partitions)))
        expected.push_back(flattened(run));
      CHECK(partitions_of(counting(ctx, 0, 50, partitions) | sf::coalesce(most)) == expected);
      CHECK(last_job(ctx).stages.size() == 1);
    }
  });
  CHECK_FAILS(sf::error, "coalesce: the number of partitions", sf::coalesce(0));
}

namespace {

strings piped(number size, number partitions, strings arguments) {
  return sf::range(make_context(), 0, size, 1, partitions) | sf::pipe(std::move(arguments)) | sf::collect;
}

}  // namespace

TEST_CASE("pipe runs its program once for each partition") {
  CHECK(piped(4, 2, {"sort", "-r"}) == strings{"1", "0", "3", "2"});
  CHECK(piped(0, 2, {"echo", "ran"}) == strings{"ran", "ran"});
}

TEST_CASE("pipe streams more than the system's buffers hold, both ways at once") {
  strings expected;
  for (number n = 0; n < 200'000; ++n) expected.push_back(std::to_string(n));
  CHECK((piped(200'000, 2, {"cat"}) == expected));
}

TEST_CASE("pipe starts no shell, and takes any line ending") {
  CHECK(piped(0, 1, {"echo", "$HOME; *"}) == strings{"$HOME; *"});
  CHECK(piped(0, 1, {"printf", R"(a\r\nb\rc)"}) == strings{"a", "b", "c"});
}

TEST_CASE("a program may stop reading early") {
  CHECK(piped(number{1} << 50, 1, {"head", "-n", "2"}) == strings{"0", "1"});
}

TEST_CASE("a program that is missing or fails is an error that names it") {
  CHECK_FAILS(sf::error, "pipe: \"false\" failed with exit code 1", piped(3, 2, {"false"}));
  CHECK_FAILS(sf::io_error, "pipe: cannot run \"./no-such-program\"", piped(3, 2, {"./no-such-program"}));
  CHECK_FAILS(sf::error, "pipe: the argument list is empty", piped(3, 2, {}));
}
