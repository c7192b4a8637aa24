#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <range/v3/view/iota.hpp>
#include <range/v3/view/zip.hpp>

#include <forward_list>
#include <limits>
#include <ranges>
#include <sstream>

using namespace test;

TEST_CASE("parallelize and range cut their records into even slices, in order") {
  for_each_layout([](const sf::context& ctx, number partitions) {
    for (const number size : {0, 1, 10, 5000}) {
      const auto expected = sliced(up_to(size), partitions);
      CHECK(partitions_of(sf::parallelize(ctx, up_to(size), partitions)) == expected);
      CHECK(partitions_of(sf::range(ctx, 0, size, 1, partitions)) == expected);
    }
  });
}

TEST_CASE("range steps up or down, and stops short of its end") {
  const sf::context ctx = make_context();
  CHECK(records_of(sf::range(ctx, 1, 10, 3)) == numbers{1, 4, 7});
  CHECK(records_of(sf::range(ctx, 5, -2, -3)) == numbers{5, 2, -1});
  CHECK(records_of(sf::range(ctx, 5, 0)).empty());
  CHECK(records_of(sf::range(ctx, 0, 5, -1)).empty());
}

TEST_CASE("range does not overflow at the limits of 64 bits") {
  constexpr number least = std::numeric_limits<number>::min();
  constexpr number most = std::numeric_limits<number>::max();
  const sf::context ctx = make_context();
  CHECK(records_of(sf::range(ctx, least, most, most)) == numbers{least, -1, most - 1});
  CHECK(records_of(sf::range(ctx, most, least, least)) == numbers{most, -1});
  CHECK(records_of(sf::range(ctx, most - 2, most)) == numbers{most - 2, most - 1});
}

TEST_CASE("a range of more than 2^31 values is counted exactly") {
  constexpr number size = (number{1} << 31) + 5;
  CHECK((sf::range(make_context(), 0, size, 1, 3) | sf::count) == size);
}

TEST_CASE("a source's default partition count follows parallelism and size, never threads") {
  for (const number threads : thread_counts) {
    const sf::context ctx = make_context({.threads = threads, .parallelism = 3});
    CHECK((sf::parallelize(ctx, up_to(10)) | sf::getNumPartitions) == 3);
    CHECK((sf::range(ctx, 0, number{1} << 27) | sf::getNumPartitions) == 9);
    CHECK((sf::range(ctx, 0, number{1} << 62) | sf::getNumPartitions) < 20'000);
  }
}

TEST_CASE("parallelize copies a container, and a container on the left of a pipe is borrowed") {
  numbers source{1, 2, 3};
  const sf::dataset<number> copied = sf::parallelize(make_context(), source);
  const sf::dataset<number> borrowed = source | sf::named("borrowed");
  source.push_back(4);
  CHECK(records_of(copied) == numbers{1, 2, 3});
  CHECK(records_of(borrowed) == numbers{1, 2, 3, 4});
}

TEST_CASE("containers, standard views and range-v3 views are sources") {
  const std::forward_list<number> list{1, 2, 3, 4, 5};
  const auto odd = [](number n) { return n % 2 == 1; };
  CHECK(records_of(sf::parallelize(make_context(), list | std::views::filter(odd), 2)) == numbers{1, 3, 5});
  CHECK((ranges::views::iota(number{0}, number{3}) | sf::collect) == numbers{0, 1, 2});
  CHECK((std::map<number, number>{{2, 20}, {1, 10}} | sf::collect) == entries{{1, 10}, {2, 20}});
  const numbers tens{10, 20};
  CHECK((ranges::views::zip(tens, tens) | sf::collect) == entries{{10, 10}, {20, 20}});
  CHECK((sf::parallelize({"a", "b"}) | sf::collect) == strings{"a", "b"});
}

TEST_CASE("an endless view is streamed") {
  CHECK((std::views::iota(number{5}) | sf::take(2)) == numbers{5, 6});
  CHECK((std::views::iota(number{5}) | std::views::transform(std::negate{}) | sf::take(2)) ==
        numbers{-5, -6});
}

TEST_CASE("a single-pass range is read once, and a second action says so") {
  std::istringstream text("1 2 3");
  const sf::dataset<number> once = sf::parallelize(make_context(), std::views::istream<number>(text), 2);
  CHECK(records_of(once) == numbers{1, 2, 3});
  CHECK_FAILS(sf::error, "can be read only once", records_of(once));
}

TEST_CASE("emptyDataset has no records and no partitions") {
  const sf::dataset<number> nothing = sf::emptyDataset<number>(make_context());
  CHECK(records_of(nothing).empty());
  CHECK((nothing | sf::getNumPartitions) == 0);
  CHECK(records_of(sf::dataset<number>()).empty());
}

TEST_CASE("sources refuse a count below 1 and a step of 0") {
  const sf::context ctx = make_context();
  CHECK_FAILS(sf::error, "parallelize: the number of partitions", sf::parallelize(ctx, up_to(3), 0));
  CHECK_FAILS(sf::error, "not -2", sf::range(ctx, 0, 3, 1, -2));
  CHECK_FAILS(sf::error, "range: the step from 1 to 3 is 0", sf::range(ctx, 1, 3, 0));
}
