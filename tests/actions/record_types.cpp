#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <limits>
#include <memory>

using namespace test;

TEST_CASE("actions own the text of records that are views") {
  // Each view is of a string that is gone before the next is made.
  const auto name = [](number n) { return std::string(30, 'n') + std::to_string(n); };
  const auto views = sf::range(make_context(), 0, 3, 1, 2) | sf::map(name) |
                     sf::map([](const std::string& text) { return std::string_view(text); });
  const strings names{name(0), name(1), name(2)};
  CHECK((views | sf::take(3)) == names);
  CHECK((views | sf::takeOrdered(3)) == names);
  CHECK(sorted(views | sf::takeSample(false, 3, 0)) == names);
  CHECK((views | sf::max) == names[2]);
  CHECK((views | sf::fold("", std::plus{})) == names[0] + names[1] + names[2]);
  CHECK((views | sf::keyBy([](std::string_view text) { return text.substr(30); }) | sf::lookup("1")) ==
        strings{names[1]});
}

TEST_CASE("actions take bool records") {
  const auto flags = spread<bool>(make_context(), {true, false, true}, 2);
  CHECK((flags | sf::first));
  CHECK((flags | sf::sum) == 2);
  CHECK((flags | sf::top(3)) == std::vector{true, true, false});
  CHECK((flags | sf::takeSample(true, 5, 0)).size() == 5);
}

// Ranks refuse a unique_ptr.
TEST_CASE("actions take records that can only be moved", "[one_process]") {
  using box = std::unique_ptr<number>;
  const auto boxes =
      sf::range(make_context(), 0, 100) | sf::map([](number n) { return std::make_unique<number>(n); });
  const auto by_content = [](const box& a, const box& b) { return *a < *b; };
  CHECK(*(boxes | sf::first) == 0);
  CHECK(*(boxes | sf::top(2, by_content)).back() == 98);
  CHECK(*(boxes | sf::reduce([](box& total, box next) { *total += *next; })) == 4950);
}

TEST_CASE("a sum of unsigned 64-bit numbers uses all 64 bits") {
  constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  CHECK((std::vector<std::uint64_t>{most - 1, 1} | sf::sum) == most);
  CHECK_FAILS(sf::error, "sum: the total overflows", std::vector<std::uint64_t>{most, 1} | sf::sum);
}

TEST_CASE("collect keeps the order of large and uneven partitions") {
  for (const number threads : thread_counts) {
    for (const auto& [begin, end] : entries{{0, 3'000'000}, {0, 400'000}, {2'000'000, 3'000'000}}) {
      const auto inside = [bounds = entry{begin, end}](number n) {
        return bounds.first <= n && n < bounds.second;
      };
      numbers expected(static_cast<std::size_t>(end - begin));
      std::iota(expected.begin(), expected.end(), begin);
      CHECK(((sf::range(make_context({.threads = threads}), 0, 3'000'000, 1, 9) | sf::filter(inside) |
              sf::collect) == expected));
    }
  }
}
