#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <fstream>
#include <memory>
#include <span>

using namespace test;

namespace {

using pairs = sf::dataset<entry>;

constexpr number keys = 2000;

pairs incremented(const pairs& input) {
  return input | sf::mapValues([](number value) { return value + 1; });
}

pairs summed(const pairs& input) { return input | sf::reduceByKey(std::plus{}); }

/// Moves every value to the next key, which takes a shuffle.
pairs rotated(const pairs& input) {
  return summed(input | sf::map([](number key, number value) { return entry{(key + 1) % keys, value}; }));
}

/// Zero where the system does not say, or where a sanitizer holds on to freed memory.
number resident_kilobytes() {
  number kilobytes = 0;
#ifndef __SANITIZE_ADDRESS__
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmRSS:";) {
  }
  status >> kilobytes;
#endif
  return kilobytes;
}

}  // namespace

TEST_CASE("1,000 rounds of reduceByKey and cache do the same work each, in flat memory") {
  const sf::context ctx = make_context();
  entries expected;
  for (number key = 0; key < keys; ++key) expected.emplace_back(key, key);
  pairs state = spread(ctx, expected, 2);

  const auto lineage = std::make_shared<int>();
  number warm = 0;
  for (int round = 0; round < 1000; ++round) {
    state = rotated(state | sf::filter([lineage](const entry&) { return true; })) | sf::cache;
    REQUIRE((state | sf::count) == keys);
    REQUIRE(lineage.use_count() == 1);
    if (round == 100) warm = resident_kilobytes();
  }
  // Keeping each round's records would take 28 MB. The history of jobs, which is capped, takes about 3.
  if (warm != 0)
    CHECK(resident_kilobytes() - warm < 10'000);
  else
    WARN("resident memory cannot be measured here");

  const std::vector<sf::job_report> jobs = ctx.jobs();
  for (const sf::job_report& job : std::span(jobs).subspan(1)) {
    REQUIRE(job.stages.size() == 2);
    REQUIRE(job.stages[0].tasks.size() + job.stages[1].tasks.size() == 4);
    REQUIRE(job.stages[0].operators.size() == jobs.back().stages[0].operators.size());
  }
  for (entry& each : expected) each.second = (each.first + keys - 1000) % keys;
  CHECK(sorted(records_of(state)) == expected);
}

TEST_CASE("a lineage of 5,000 shuffles runs as one job") {
  const sf::context ctx = make_context();
  pairs state = spread(ctx, entries{{0, 7}}, 1);
  for (int round = 0; round < 5000; ++round) state = rotated(state);
  CHECK(records_of(state) == entries{{5000 % keys, 7}});
  CHECK(last_job(ctx).stages.size() == 5001);
}

TEST_CASE("a narrow lineage runs on a worker's stack until it is refused as too deep") {
  const sf::context ctx = make_context({.threads = 8});
  pairs state = summed(spread(ctx, entries{{0, 0}}, 16));
  for (int round = 0; round < 600; ++round) state = summed(incremented(state));
  CHECK(records_of(state) == entries{{0, 600}});

  for (int round = 0; round < 100'000; ++round) state = incremented(state);
  CHECK_FAILS(sf::error, "the pipeline is too deep", records_of(state));
}

TEST_CASE("a lineage of a million steps is destroyed without overflowing the stack") {
  const auto root = std::make_shared<int>();
  pairs state = spread(make_context(), entries{}, 1) | sf::filter([root](const entry&) { return true; });
  for (int round = 0; round < 1'000'000; ++round) state = incremented(state);
  CHECK(root.use_count() > 1);
  state = {};
  CHECK(root.use_count() == 1);
}

TEST_CASE("a lineage that uses each step twice is planned once per step") {
  const sf::context ctx = make_context();
  pairs state = spread(ctx, entries{{0, 1}}, 1);
  for (int round = 0; round < 60; ++round) state = rotated(state | sf::unionAll(state));
  CHECK(records_of(state) == entries{{60, number{1} << 60}});
}
