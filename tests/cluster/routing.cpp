// Tasks that read other partitions than their own.

#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <list>
#include <sstream>

using namespace test;

namespace {

using pairs = sf::dataset<entry>;

/// Something that lies on certain ranks.
pairs held(int kind, const pairs& input) {
  switch (kind) {
    case 0:
      return input | sf::partitionBy(5);
    case 1:
      return input | sf::sortByKey(5);
    case 2:
      return input | sf::keys | sf::zipWithIndex;
    default:
      return input | sf::cache;
  }
}

pairs read_across(int kind, const pairs& input) {
  const auto merge = [](const entry& a, const entry& b) { return entry{a.first, b.second}; };
  const pairs plain =
      input | sf::map(std::identity{});  // with no partitioner, so that a union does not pair up
  switch (kind) {
    case 0:
      return plain | sf::unionAll(input) | sf::unionAll(input);
    case 1:
      return input | sf::coalesce(2);
    case 2:
      return input | sf::cartesian(input) | sf::map(merge);
    case 3: {
      const pairs twice = plain | sf::unionAll(input) | sf::coalesce(3);
      return twice | sf::zip(twice) | sf::map(merge);
    }
    default:
      return plain | sf::unionAll(input) | sf::broadcastJoin(input) |
             sf::mapValues([](number a, number b) { return 31 * a + b; });
  }
}

}  // namespace

TEST_CASE(
    "whatever reads across partitions, over whatever is held, matches a plain context and computes as much") {
  const entries records = random_entries(40, 15, 1);
  for (int holder = 0; holder < 4; ++holder) {
    for (int reader = 0; reader < 5; ++reader) {
      CAPTURE(holder, reader);
      const auto outcome = [&](const sf::context& ctx) {
        const sf::accumulator<number> computed(ctx);
        const pairs input = held(holder, spread(ctx, records, 5) | sf::filter([=](const entry&) {
                                           computed.add(1);
                                           return true;
                                         }));
        const pairs result = read_across(reader, input);
        const auto filling = partitions_of(result);
        return std::tuple{filling, result | sf::take(50), records_of(result | sf::cache), computed.value()};
      };
      CHECK((outcome(make_context()) == outcome(sf::context({.parallelism = 4}))));
    }
  }
}

TEST_CASE("a cache that each rank reads where it lies adds no stage, and sends nothing") {
  const sf::context ctx = make_context();
  const pairs cached = spread(ctx, random_entries(100, 10, 1), 6) | sf::cache;
  for (int round = 0; round < 2; ++round) {
    cached | sf::foreach ([](const entry&) {});
    REQUIRE(last_job(ctx).stages.size() == 1);
    CHECK(last_job(ctx).stages[0].sent_bytes == 0);
  }
  CHECK(last_job(ctx).stages[0].cache_read_records == 100);
}

TEST_CASE("records that cannot be sent may still be cached and numbered where they lie") {
  const auto lists =
      sf::range(make_context(), 0, 9) | sf::map([](number n) { return std::list{n}; }) | sf::cache;
  CHECK((lists | sf::zipWithIndex | sf::values | sf::sum) == 36);
}

TEST_CASE("an input that only one rank can read is refused elsewhere, and a cache passes it on",
          "[several_ranks]") {
  const sf::context ctx = make_context();
  std::istringstream text(ctx.rank() == 0 ? "7 8 9" : "");
  const sf::dataset<number> once = sf::parallelize(ctx, std::views::istream<number>(text));
  const auto before = spread(ctx, up_to(3), 3);
  CHECK_FAILS(sf::error, "only one rank can read this input", records_of(before | sf::unionAll(once)));
  CHECK(records_of(before | sf::unionAll(sf::dataset(once | sf::cache))) == numbers{0, 1, 2, 7, 8, 9});
}

TEST_CASE("a cache that is spread over ranks is not read by a plain context", "[several_ranks]") {
  const sf::dataset<number> cached = up_to(10) | sf::cache;
  CHECK(records_of(spread(make_context(), numbers{}, 1) | sf::unionAll(cached)) == up_to(10));
  CHECK_FAILS(sf::error, "spread over the ranks of another context", records_of(cached));
}
