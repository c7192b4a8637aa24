// However one rank fails, all of them throw, and the context works afterwards.

#include "support/failures.hpp"
#include "support/datasets.hpp"
#include "support/scratch_folder.hpp"

#include <atomic>
#include <future>
#include <list>
#include <new>
#include <thread>

using namespace test;

namespace {

struct cluster {
  cluster() = default;
  cluster(const cluster&) = delete;
  cluster& operator=(const cluster&) = delete;
  ~cluster() { CHECK(sorted(records_of(spread(ctx, up_to(50), 5) | sf::repartition(4))) == up_to(50)); }

  void fail_on_last_rank() const {
    if (is_last) throw std::domain_error("unlucky");
  }

  /// Far more than could ever be read.
  sf::dataset<number> endless() const { return sf::range(ctx, 0, number{1} << 60, 1, ctx.ranks()); }

  sf::context ctx = make_context();
  bool is_last = ctx.rank() == ctx.ranks() - 1;
  sf::dataset<number> input = sf::range(ctx, 0, 1000, 1, 2 * ctx.ranks());
};

/// Trivially copyable, but its bytes mean nothing to another process.
class borrowed_name {
 public:
  explicit borrowed_name(const char* text) : text_(text) {}
  const char* text() const { return text_; }

 private:
  const char* text_;
};

}  // namespace

TEST_CASE_METHOD(cluster, "a task's exception stops the endless tasks of the other ranks") {
  CHECK_FAILS_IN_TASK(std::domain_error, "unlucky",
                      endless() | sf::foreach ([&](number) { fail_on_last_rank(); }));
  const sf::job_report job = last_job(ctx);
  REQUIRE(job.failure);
  CHECK(job.failure.value_or(sf::failure_report{}).message == "unlucky");
  CHECK(job.failure.value_or(sf::failure_report{}).partition == ctx.ranks() - 1);
  for (const sf::task_report& task : job.stages.at(0).tasks)
    CHECK(task.state == (task.rank == ctx.ranks() - 1 ? sf::run_state::failed : sf::run_state::stopped));
}

TEST_CASE_METHOD(cluster,
                 "one rank throws before a shuffle, after it, in a sort's sample, or in a final reducer") {
  const auto risky = sf::filter([&](number) { return fail_on_last_rank(), true; });
  CHECK_FAILS_IN_TASK(std::domain_error, "unlucky", records_of(input | risky | sf::repartition(8)));
  CHECK_FAILS_IN_TASK(std::domain_error, "unlucky", records_of(input | sf::repartition(8) | risky));
  const auto order = [&](number a, number b) { return fail_on_last_rank(), a < b; };
  CHECK_FAILS_IN_TASK(std::domain_error, "unlucky", records_of(input | sf::sortBy(std::identity{}, order)));
  const auto merge = [&](number a, number b) { return fail_on_last_rank(), a + b; };
  CHECK_FAILS_IN_TASK(std::domain_error, "unlucky", input | sf::aggregate(number{0}, std::plus{}, merge));
}

TEST_CASE_METHOD(cluster, "one rank runs out of memory, or throws what is no exception") {
  CHECK_FAILS_IN_TASK(std::bad_alloc, "bad_alloc", input | sf::foreach ([&](number n) {
                                                     if (n == 999) throw std::bad_alloc();
                                                   }));
  try {
    input | sf::foreach ([](number n) {
      if (n == 999) throw 7;  // NOLINT(hicpp-exception-baseclass)
    });
    FAIL("nothing was thrown");
  } catch (const sf::error& failure) {
    CHECK_THAT(failure.what(), ContainsSubstring("not a std::exception"));
    CHECK_FALSE(is_last);
  } catch (int) {
    CHECK(is_last);
  }
}

TEST_CASE_METHOD(cluster, "the accumulators of a failed job are the same on every rank") {
  const sf::accumulator<number> seen(ctx);
  CHECK_FAILS_IN_TASK(std::domain_error, "unlucky", input | sf::foreach ([&](number n) {
                                                      seen.add(1);
                                                      if (n == 999) fail_on_last_rank();
                                                    }));
  CHECK(over_all_ranks(seen.value()) == seen.value() * ctx.ranks());
  CHECK(seen.value() < 1000);
}

TEST_CASE_METHOD(cluster, "a progress callback throws on one rank") {
  for (const number when : {0, 1}) {
    const sf::context watched = make_context({.on_progress = [&](const sf::job_progress& now) {
      if (now.tasks_done == when) fail_on_last_rank();
    }});
    CHECK_FAILS_IN_TASK(std::domain_error, "unlucky", records_of(spread(watched, up_to(8), 8)));
  }
}

TEST_CASE_METHOD(cluster, "cancelling on one rank, even one with no task, cancels all") {
  std::stop_source stop;
  const sf::context stoppable = make_context({.stop_token = stop.get_token()});
  const std::jthread soon([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (is_last) stop.request_stop();
  });
  CHECK_THROWS_AS(sf::range(stoppable, 0, number{1} << 60, 1, 1) | sf::foreach ([](number) {}),
                  sf::cancelled);
}

TEST_CASE_METHOD(cluster, "a rank cannot spill what it receives") {
  const sf::context broken =
      make_context({.temp_dir = is_last ? "/no/such/folder" : "", .always_spill = true});
  CHECK_FAILS(sf::io_error, "temp_dir \"/no/such/folder\"",
              records_of(spread(broken, up_to(100), 1) | sf::repartition(8)));
}

TEST_CASE_METHOD(cluster, "one rank cannot make its context, or plan its job") {
  CHECK_FAILS(sf::error, "threads cannot be negative", make_context({.threads = is_last ? -1 : 1}));
  const scratch_folder folder;
  const std::string present = folder.write("present", "a\n");
  CHECK_FAILS(sf::io_error, "absent",
              sf::textFile(ctx, is_last ? folder.path("absent") : present) | sf::count);
}

TEST_CASE_METHOD(cluster, "ranks that see different inputs are told which", "[several_ranks]") {
  const scratch_folder folder;
  folder.write("0/data", "one\n");
  folder.write("1/data", "two\n");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path(is_last ? "1" : "0"));
  CHECK_FAILS(sf::error, "see different inputs at textFile \"data\"", sf::textFile(ctx, "data") | sf::count);
  std::filesystem::current_path(before);

  numbers records = up_to(100'000);
  const sf::dataset<number> borrowed = sf::parallelize(ctx, std::span(records));
  CHECK((borrowed | sf::count) == 100'000);
  records[54'321] = ctx.rank();
  CHECK_FAILS(sf::error, "ranks 0 and 1 see different inputs at parallelize", borrowed | sf::count);
  CHECK_FAILS(sf::error, "see different inputs",
              spread(ctx, strings{"a", is_last ? "b" : "c"}, 2) | sf::count);
  const sf::dataset<number> own = numbers{ctx.rank()} | sf::cache;
  records_of(own);
  CHECK_FAILS(sf::error, "see different inputs at cache", records_of(input | sf::unionAll(own)));
  CHECK_FAILS(sf::error, "see different inputs at range", sf::range(ctx, 0, 10 + ctx.rank()) | sf::count);
}

TEST_CASE_METHOD(cluster, "ranks that build different jobs are told so", "[several_ranks]") {
  const sf::dataset<number> negated = input | sf::map(std::negate{});
  CHECK_FAILS(sf::error, "have built different jobs", records_of(is_last ? negated : input));
  CHECK_FAILS(sf::error, "have built different jobs", is_last ? input | sf::count : input | sf::sum);
  CHECK_FAILS(sf::error, "partition counts", records_of(input | sf::repartition(is_last ? 3 : 4)));
  CHECK_FAILS(sf::error, "differs between ranks", input | sf::take(is_last ? 3 : 4));
  CHECK_FAILS(sf::error, "the seed or size of takeSample differs",
              input | sf::takeSample(false, 3, is_last ? 1 : 2));

  const sf::context other = make_context();
  if (is_last) static_cast<void>(sf::accumulator<number>(other));
  CHECK_FAILS(sf::error, "different numbers of accumulators", records_of(spread(other, up_to(3), 3)));

  const sf::stream<number> pulled = input | sf::toLocalIterator;
  CHECK_FAILS(sf::error, "are out of step", is_last ? *pulled.begin() : input | sf::count);
}

TEST_CASE_METHOD(cluster, "what cannot be sent is refused before any task runs", "[several_ranks]") {
  std::atomic<number> computed = 0;
  const sf::dataset<number> watched =
      input | sf::filter([&](number) { return ++computed > 0; }) | sf::repartition(4);
  const sf::dataset<std::list<number>> lists = watched | sf::map([](number n) { return std::list{n}; });
  CHECK_FAILS(sf::error, "collect: the result cannot be sent to another rank", lists | sf::collect);
  CHECK_FAILS(sf::error, "the records cannot be sent to another rank",
              lists | sf::repartition(2) | sf::count);
  CHECK_FAILS(sf::error, "cache: the records cannot be sent",
              lists | sf::cache | sf::coalesce(1) | sf::count);
  CHECK_FAILS(sf::error, "may hold an address",
              watched | sf::map([](number) { return borrowed_name("a"); }) | sf::first);
  CHECK(computed == 0);
}

TEST_CASE_METHOD(cluster, "an action on another thread or inside a task is refused, and a plain one is not",
                 "[several_ranks]") {
  const char* const advice = "must be called on the thread that made the context";
  CHECK_FAILS(sf::error, advice, std::async(std::launch::async, [&] { return input | sf::count; }).get());
  CHECK_FAILS(sf::error, advice, input | sf::foreach ([&](number) { return input | sf::count; }));

  const sf::context plain;
  CHECK((spread(ctx, up_to(5), 5) | sf::map([&](number n) { return sf::range(plain, 0, n) | sf::count; }) |
         sf::sum) == 10);
  const sf::accumulator<number> foreign(plain);
  CHECK_FAILS(sf::error, "make it with the job's context",
              input | sf::foreach ([=](number n) { foreign.add(n); }));
}
