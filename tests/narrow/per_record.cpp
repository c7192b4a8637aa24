#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <range/v3/view/iota.hpp>

#include <optional>
#include <ranges>

using namespace test;

TEST_CASE("map, filter and flatMap keep the order of a serial loop") {
  numbers expected;
  for (number n = 0; n < 3000; ++n) {
    if (3 * n % 7 < 3) expected.insert(expected.end(), static_cast<std::size_t>(3 * n % 4), 3 * n);
  }
  for_each_layout([&](const sf::context& ctx, number partitions) {
    CHECK((sf::range(ctx, 0, 3000, 1, partitions) | sf::map([](number n) { return 3 * n; }) |
           sf::filter([](number n) { return n % 7 < 3; }) |
           sf::flatMap([](number n) { return numbers(static_cast<std::size_t>(n % 4), n); }) | sf::collect) ==
          expected);
  });
}

TEST_CASE("flatMap takes an optional, or a standard or range-v3 view") {
  const auto input = sf::range(make_context(), 0, 4);
  const auto if_odd = [](number n) { return n % 2 == 1 ? std::optional(n) : std::nullopt; };
  const auto standard = [](number n) { return std::views::iota(number{0}, n); };
  const auto range_v3 = [](number n) { return ranges::views::iota(number{0}, n); };
  CHECK(records_of(input | sf::flatMap(if_odd)) == numbers{1, 3});
  CHECK(records_of(input | sf::flatMap(standard)) == numbers{0, 0, 1, 0, 1, 2});
  CHECK(records_of(input | sf::flatMap(range_v3)) == numbers{0, 0, 1, 0, 1, 2});
}

TEST_CASE("flatMap does not move from a range that it only refers to") {
  strings shared{std::string(40, 'x')};
  const auto input = sf::range(make_context(), 0, 2);
  CHECK((input | sf::flatMap([&](number) -> strings& { return shared; }) | sf::collect) ==
        strings(2, std::string(40, 'x')));
  CHECK((input | sf::flatMap([&](number) { return std::span(shared); }) | sf::collect) ==
        strings(2, std::string(40, 'x')));
}

TEST_CASE("keys, values, keyBy, mapValues and flatMapValues take pairs apart and build them") {
  const auto pairs = spread(make_context(), entries{{1, 2}, {3, 0}, {1, 1}}, 2);
  CHECK(records_of(pairs | sf::keys) == numbers{1, 3, 1});
  CHECK(records_of(pairs | sf::values()) == numbers{2, 0, 1});
  CHECK(records_of(pairs | sf::values | sf::keyBy(std::negate{})) == entries{{-2, 2}, {0, 0}, {-1, 1}});
  CHECK(records_of(pairs | sf::mapValues(std::negate{})) == entries{{1, -2}, {3, 0}, {1, -1}});
  CHECK(records_of(pairs | sf::flatMapValues(up_to)) == entries{{1, 0}, {1, 1}, {1, 0}});
}

TEST_CASE("flatMapValues gives every element an intact key") {
  const std::string key(40, 'k');
  const auto make_pair = [&](number n) { return std::pair{key, n}; };
  CHECK((sf::range(make_context(), 3, 4) | sf::map(make_pair) | sf::flatMapValues(up_to) | sf::keys |
         sf::collect) == strings(3, key));
}

TEST_CASE("filterByRange keeps both of its bounds") {
  const auto pairs = spread(make_context(), entries{{4, 0}, {1, 1}, {2, 2}, {5, 3}, {3, 4}}, 2);
  CHECK(records_of(pairs | sf::filterByRange(2, 4)) == entries{{4, 0}, {2, 2}, {3, 4}});
  CHECK(records_of(pairs | sf::filterByRange(4, 2)).empty());
  const std::map<std::string_view, number> words{{"a", 1}, {"b", 2}, {"bb", 3}};
  CHECK(records_of(words | sf::filterByRange("aa", "b") | sf::values) == numbers{2});
  const std::map<std::uint8_t, number> bytes{{44, 1}};
  CHECK_FAILS(sf::error, "filterByRange: 300 is out of range", bytes | sf::filterByRange(0, 300));
}

TEST_CASE("named changes no record, and names the stage and the job") {
  const sf::context ctx = make_context();
  CHECK(records_of(sf::range(ctx, 0, 3) | sf::named("counting")) == up_to(3));
  CHECK(last_job(ctx).name == "counting");
  CHECK(last_job(ctx).stages.back().name == "counting");
}
