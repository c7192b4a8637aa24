#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <range/v3/view/transform.hpp>

#include <memory>
#include <ranges>

using namespace test;

namespace {

using narrow_chain = decltype(sf::range(0, 1) | sf::keyBy(std::negate{}));
using one_shuffle = decltype(std::declval<narrow_chain>() | sf::groupByKey);
using two_sides = decltype(std::declval<narrow_chain>() | sf::join(std::declval<one_shuffle>()));

auto pipeline_over_temporaries() {
  return sf::parallelize(make_context(), numbers{1, 2, 3}) |
         sf::map([offsets = numbers{10}](number n) { return n + offsets[0]; });
}

}  // namespace

static_assert(sf::stage_count<narrow_chain> == 1);
static_assert(sf::stage_count<one_shuffle> == 2);
static_assert(sf::stage_count<two_sides> == 4);

TEST_CASE("a pipeline owns its functions, its temporary source and its context") {
  CHECK(records_of(pipeline_over_temporaries()) == numbers{11, 12, 13});
  const auto over_plain_range = [] { return numbers{1, 2, 3} | sf::named("plain"); };
  CHECK(records_of(over_plain_range()) == numbers{1, 2, 3});
}

TEST_CASE("only an action runs a job") {
  const sf::context ctx = make_context();
  const auto input = sf::range(ctx, 0, 10, 1, 3) | sf::repartition(2);
  CHECK((input | sf::getNumPartitions) == 2);
  CHECK_FALSE((input | sf::hasPartitioner()));
  CHECK(ctx.jobs().empty());
  CHECK((input | sf::count()) == 10);
  CHECK(ctx.jobs().size() == 1);
}

TEST_CASE("operators and actions compose without a source, and can be used again") {
  const auto shift = sf::map([offsets = numbers{1}](number n) { return n + offsets.at(0); });
  const auto shifted_twice = shift | shift | sf::collect;
  for (int round = 0; round < 2; ++round)
    CHECK((sf::range(make_context(), 0, 3) | shifted_twice) == numbers{2, 3, 4});
}

TEST_CASE("a function may take the members of a pair, tuple or array as its parameters") {
  const auto to_tuple = [](number key, number value) { return std::tuple{key, value, 100}; };
  const auto to_array = [](auto a, auto b, int c) { return std::array{a + c, b}; };
  CHECK(records_of(entries{{1, 2}} | sf::map(to_tuple) | sf::map(to_array) | sf::map(std::minus{})) ==
        numbers{99});
}

TEST_CASE("each task has its own copy of a mutable function") {
  const auto numbered =
      sf::range(make_context({.threads = 8}), 0, 8000, 1, 8) | sf::map([seen = numbers{}](number n) mutable {
        seen.push_back(n);
        return std::ssize(seen) - 1;
      });
  for (int round = 0; round < 2; ++round) CHECK(partitions_of(numbered) == std::vector(8, up_to(1000)));
}

TEST_CASE("a function that cannot be copied is shared") {
  auto add = [amount = std::make_unique<number>(5)](number n) { return n + *amount; };
  const auto added = sf::range(make_context(), 0, 3) | sf::map(std::move(add));
  CHECK(records_of(added) == numbers{5, 6, 7});
}

TEST_CASE("the pipes of standard and range-v3 views resolve beside ours") {
  using namespace stagefuse;  // NOLINT(google-build-using-namespace)
  const numbers input{1, 2, 3};
  CHECK((input | std::views::reverse | map(std::negate{}) | collect) == numbers{-3, -2, -1});
  CHECK((input | ranges::views::transform(std::negate{}) | count) == 3);
}

TEST_CASE("two contexts in one job are an error") {
  const auto one = spread(make_context(), up_to(3), 1);
  const auto another = spread(make_context(), up_to(3), 1);
  CHECK_FAILS(sf::error, "cannot mix two contexts", records_of(one | sf::unionAll(another)));
}

TEST_CASE("a broadcast value is shared by every task, not copied") {
  const auto table = sf::broadcast(numbers{7, 8});
  const numbers* const address = &*table;
  const auto look_up = [table, address](number n) {
    return &*table == address ? table->at(static_cast<std::size_t>(n)) : -1;
  };
  CHECK(records_of(sf::range(make_context(), 0, 2) | sf::map(look_up)) == numbers{7, 8});
}
