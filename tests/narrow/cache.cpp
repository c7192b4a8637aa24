#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <atomic>
#include <memory>
#include <thread>

using namespace test;

namespace {

/// 0 to 7,999 in 8 partitions, with a count of the records computed and a way to make one of them fail.
struct watched_source {
  number pass(number n) {
    if (n == failing) throw std::domain_error("unlucky");
    ++computed;
    return n;
  }

  std::atomic<number> computed = 0;
  std::atomic<number> failing = -1;
  sf::context ctx = make_context({.threads = 8});
  sf::dataset<number> records = sf::range(ctx, 0, 8000, 1, 8) | sf::map([this](number n) { return pass(n); });
};

}  // namespace

TEST_CASE_METHOD(watched_source, "without a cache, each action computes afresh") {
  CHECK(records_of(records) == records_of(records));
  CHECK(over_all_ranks(computed) == 16'000);
}

TEST_CASE_METHOD(watched_source, "a cache is lazy, computes once, and keeps the partitions") {
  const sf::dataset<number> cached = records | sf::cache;
  CHECK(over_all_ranks(computed) == 0);
  for (int round = 0; round < 3; ++round) CHECK(partitions_of(cached) == sliced(up_to(8000), 8));
  CHECK(over_all_ranks(computed) == 8000);
}

TEST_CASE_METHOD(watched_source, "an action that stops early leaves only whole partitions in a cache") {
  const sf::dataset<number> cached = records | sf::cache;
  CHECK((cached | sf::first) == 0);
  CHECK(over_all_ranks(computed) == 1000);
  CHECK(records_of(cached) == up_to(8000));
  CHECK(over_all_ranks(computed) == 8000);
}

TEST_CASE_METHOD(watched_source, "a partition that failed half way is not taken for cached") {
  const sf::dataset<number> cached = records | sf::cache;
  failing = 3500;
  CHECK_FAILS_IN_TASK(std::domain_error, "unlucky", records_of(cached));
  failing = -1;
  CHECK(records_of(cached) == up_to(8000));
}

TEST_CASE_METHOD(watched_source, "tasks that first touch one cached shuffle together compute it once") {
  std::atomic<number> after_shuffle = 0;
  const auto count = [&](number) { return ++after_shuffle > 0; };
  const sf::dataset<number> cached = records | sf::repartition(1) | sf::filter(count) | sf::cache;
  CHECK((sf::range(ctx, 0, 8, 1, 8) | sf::cartesian(cached) | sf::count) == 64'000);
  CHECK(over_all_ranks(computed) == 8000);
  CHECK(over_all_ranks(after_shuffle) == 8000);

  CHECK(records_of(cached) == up_to(8000));
  CHECK(last_job(ctx).stages.size() == 1);
}

// Ranks run their actions on one thread.
TEST_CASE_METHOD(watched_source, "jobs on several threads fill one cache between them", "[one_process]") {
  const sf::dataset<number> cached = records | sf::cache;
  std::vector<numbers> results(6);
  {
    std::vector<std::jthread> readers;
    readers.reserve(results.size());
    for (numbers& result : results) readers.emplace_back([&] { result = records_of(cached); });
  }
  CHECK(results == std::vector(6, up_to(8000)));
  CHECK(over_all_ranks(computed) == 8000);
}

TEST_CASE("a full cache lets go of its lineage, and its last handle frees the records") {
  const auto captured = std::make_shared<int>();
  const auto record = std::make_shared<int>();
  sf::dataset<std::shared_ptr<int>> cached =
      sf::range(make_context(), 0, 10) |
      sf::map([captured, &record](number) { return std::shared_ptr(record); }) | sf::cache;
  CHECK(captured.use_count() > 1);
  CHECK((cached | sf::count) == 10);
  CHECK(captured.use_count() == 1);
  CHECK(over_all_ranks(record.use_count() - 1) == 10);
  cached = {};
  CHECK(record.use_count() == 1);
}

TEST_CASE("reading a cache does not move from it, even into another cache") {
  const strings texts(5, std::string(40, 'x'));
  const sf::dataset<std::string> cached = spread(make_context(), texts, 2) | sf::cache;
  for (int round = 0; round < 2; ++round) {
    CHECK(records_of(cached | sf::cache) == texts);
    CHECK(records_of(cached) == texts);
  }
}

TEST_CASE("a cache of large records that are borrowed from a vector keeps to the memory limit") {
  const strings large(48, std::string(std::size_t{1} << 20, 'x'));
  const sf::context ctx = make_context({.memory_limit = 16 << 20});
  CHECK((sf::parallelize(ctx, std::span(large), 1) | sf::cache | sf::count) == 48);
  CHECK(last_job(ctx).stages.back().spilled_bytes > 32 << 20);
}
