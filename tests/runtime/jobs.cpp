#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <cfenv>
#include <chrono>
#include <functional>
#include <latch>
#include <stop_token>
#include <thread>

using namespace test;

namespace {

constexpr number endless = number{1} << 60;

using callback = std::function<void(number)>;

/// 0 to `size`, with a call of `visit` for each record.
sf::dataset<number> visiting(const sf::context& ctx, number size, number partitions, callback visit) {
  return sf::range(ctx, 0, size, 1, partitions) | sf::filter([visit = std::move(visit)](number n) {
           visit(n);
           return true;
         });
}

number count_of(const sf::dataset<number>& input) { return input | sf::count; }

/// A job with a shuffle, whose answer is `size`.
number shuffled_count(const sf::context& ctx, number size) {
  return count_of(spread(ctx, up_to(size), 8) | sf::repartition(3));
}

struct not_an_exception {
  number culprit;
};

}  // namespace

TEST_CASE("a user's exception reaches the caller unchanged, from any stage, and the next job works") {
  const callback fail = [](number n) {
    if (n == 35) throw not_an_exception{n};
  };
  for_each_layout([&](const sf::context& ctx, number partitions) {
    const auto failing = visiting(ctx, 80, partitions, fail);
    CHECK_THROWS_AS(count_of(failing), not_an_exception);
    CHECK_THROWS_AS(count_of(failing | sf::repartition(2)), not_an_exception);
    CHECK(shuffled_count(ctx, 100) == 100);
  });
}

TEST_CASE("a reducer or comparator may throw at any call, and leaves no record behind") {
  const sf::context ctx = make_context({.tuning = {.combine_keys = 8}});
  const auto shared = std::make_shared<int>();
  std::atomic<number> fuse = 0;
  const auto burn = [&] {
    if (--fuse == 0) throw std::domain_error("burnt");
  };
  const auto reducer = [&](std::shared_ptr<int>&, const std::shared_ptr<int>&) { burn(); };
  const auto order = [&](number a, number b) {
    burn();
    return a < b;
  };
  const auto job = sf::range(ctx, 0, 120, 1, 3) |
                   sf::map([&](number n) { return std::pair{n / 2 % 20, shared}; }) |
                   sf::reduceByKey(reducer) | sf::sortByKey(order);
  CHECK((job | sf::count) == 20);
  const number calls = -fuse;
  for (number call = 1; call <= calls; ++call) {
    fuse = call;
    CHECK_FAILS(std::domain_error, "burnt", job | sf::count);
    REQUIRE(shared.use_count() == 1);
  }
}

TEST_CASE("a failure stops the job's other tasks, and its report says where") {
  const sf::context ctx = make_context({.threads = 2});
  const auto fail = [](number n) {
    if (n == 5) throw std::domain_error("five");
  };
  CHECK_FAILS(std::domain_error, "five", count_of(visiting(ctx, endless, 4, fail)));
  const sf::job_report job = last_job(ctx);
  REQUIRE(job.failure.has_value());
  CHECK(job.failure->message == "five");
  CHECK(job.failure->partition == 0);
}

TEST_CASE("a job's report lists its stages, parents first, with their tasks and traffic") {
  const sf::context ctx = make_context();
  CHECK(shuffled_count(ctx, 100) == 100);
  const sf::job_report job = last_job(ctx);
  REQUIRE(last_job_tasks(ctx) == std::vector<std::size_t>{8, 3});
  CHECK_THAT(job.name, ContainsSubstring("count"));
  CHECK(job.stages[0].kind == sf::stage_kind::shuffle_map);
  CHECK(job.stages[1].kind == sf::stage_kind::result);
  CHECK(job.stages[1].parents == numbers{job.stages[0].id});
  CHECK(job.stages[0].shuffle_write_records == 100);
  CHECK(job.stages[0].shuffle_write_bytes == 800);
  CHECK(job.stages[1].shuffle_read_bytes == 800);
}

TEST_CASE("cancel stops the running jobs of its context, and no others") {
  for (const number threads : thread_counts) {
    const sf::context ctx = make_context({.threads = threads});
    const sf::context bystander = make_context();
    CHECK_THROWS_AS(count_of(visiting(ctx, endless, 4, [&](number) { ctx.cancel(); })), sf::cancelled);
    CHECK(count_of(visiting(bystander, 10'000, 4, [&](number) { ctx.cancel(); })) == 10'000);
    CHECK(shuffled_count(ctx, 100) == 100);
  }
}

TEST_CASE("a stop token stops the running job from another thread, and every later one") {
  std::stop_source source;
  const sf::context ctx = make_context({.stop_token = source.get_token()});
  std::latch started(1);
  const std::jthread stopper([&] {
    started.wait();
    source.request_stop();
  });
  const auto announce = [&](number n) {
    if (n == 0) started.count_down();
  };
  CHECK_THROWS_AS(count_of(visiting(ctx, endless, 4, announce)), sf::cancelled);
  CHECK_THROWS_AS(count_of(sf::emptyDataset<number>(ctx)), sf::cancelled);
}

TEST_CASE("jobs from several threads share a context, and one's failure does not touch the others") {
  for (const number threads : thread_counts) {
    const sf::context ctx = make_context({.threads = threads});
    std::atomic<int> right = 0;
    std::atomic<int> failed = 0;
    const auto work = [&](number size) {
      for (int round = 0; round < 20; ++round) {
        right += shuffled_count(ctx, size) == size ? 1 : 0;
        try {
          count_of(visiting(ctx, size, 4, [](number n) { throw not_an_exception{n}; }));
        } catch (const not_an_exception&) {
          ++failed;
        }
      }
    };
    {
      const std::array users{std::jthread(work, 1000), std::jthread(work, 2000), std::jthread(work, 3000)};
    }
    CHECK(right == 60);
    CHECK(failed == 60);
    CHECK(ctx.jobs().size() == 120);
  }
}

TEST_CASE("jobs run from inside the user's oneTBB tasks, without re-entering them") {
  for (const number threads : thread_counts) {
    const sf::context ctx = make_context({.threads = threads});
    std::atomic<int> right = 0;
    tbb::parallel_for(0, 100, [&](int size) {
      thread_local int depth = 0;
      ++depth;
      right += shuffled_count(ctx, size) == size && depth == 1 ? 1 : 0;
      --depth;
    });
    CHECK(right == 100);
  }
}

TEST_CASE("a job inside a cancelled task of the user's still runs whole") {
  number counted = 0;
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    counted = shuffled_count(make_context(), 1000);
  });
  CHECK(counted == 1000);
}

TEST_CASE("a task may run jobs of its own, even on one thread, and is not re-entered meanwhile") {
  for (const number threads : thread_counts) {
    const sf::context ctx = make_context({.threads = threads});
    std::atomic<int> right = 0;
    const auto inner_job = [&](number size) {
      thread_local int depth = 0;
      ++depth;
      right += shuffled_count(ctx, size) == size && depth == 1 ? 1 : 0;
      --depth;
    };
    CHECK(count_of(visiting(ctx, 50, 50, inner_job)) == 50);
    CHECK(right == 50);
  }
}

TEST_CASE("a context runs as many tasks at once as it has threads, even beyond the cores") {
  for (const number threads : thread_counts) {
    std::atomic<number> running = 0;
    std::atomic<bool> reached = false;
    std::atomic<bool> exceeded = false;
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    const auto wait_for_the_others = [&](number) {
      const number now_running = ++running;
      if (now_running == threads) reached = true;
      if (now_running > threads) exceeded = true;
      do {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      } while (!reached && std::chrono::steady_clock::now() < give_up);
      --running;
    };
    count_of(visiting(make_context({.threads = threads}), 32, 32, wait_for_the_others));
    CHECK(reached);
    CHECK_FALSE(exceeded);
  }
}

TEST_CASE("every task uses the rounding mode that the caller has now") {
  const sf::context ctx = make_context({.threads = 8});
  for (const int mode : {FE_TONEAREST, FE_UPWARD, FE_TONEAREST}) {
    std::atomic<int> agreeing = 0;
    std::fesetround(mode);
    count_of(visiting(ctx, 64, 64, [&](number) {
      agreeing += std::fegetround() == mode ? 1 : 0;
      std::this_thread::yield();
    }));
    CHECK(agreeing == 64);
  }
}

TEST_CASE("negative options are refused by name") {
  CHECK_FAILS(sf::error, "threads cannot be negative, but is -1", make_context({.threads = -1}));
  CHECK_FAILS(sf::error, "parallelism cannot be negative, but is -2", make_context({.parallelism = -2}));
}

TEST_CASE("an accumulator is exact, and a pipeline that is computed twice adds twice") {
  for_each_layout([](const sf::context& ctx, number partitions) {
    const sf::accumulator<number> total{ctx};
    const auto input = visiting(ctx, 10'000, partitions, [total](number n) { total.add(n); });
    CHECK(total.value() == 0);
    count_of(input);
    CHECK(total.value() == 49'995'000);
    count_of(input | sf::repartition(2));
    total.add(1);
    CHECK(total.value() == 99'990'001);
  });
}

TEST_CASE("an accumulator's shares join in partition order, also from a job inside a task") {
  for (const number threads : thread_counts) {
    const sf::context ctx = make_context({.threads = threads});
    const sf::accumulator<std::string> letters{ctx};
    count_of(visiting(ctx, 13, 13, [&](number outer) {
      count_of(visiting(ctx, 2, 2,
                        [&](number inner) { letters.add({static_cast<char>('a' + 2 * outer + inner)}); }));
    }));
    CHECK(letters.value() == "abcdefghijklmnopqrstuvwxyz");
  }
}

TEST_CASE("a task that fails adds nothing to an accumulator") {
  const sf::context ctx = make_context({.threads = 1});
  const sf::accumulator<number> seen{ctx};
  const auto add_then_fail = [&](number n) {
    seen.add(1);
    if (n == 15) throw not_an_exception{n};
  };
  CHECK_THROWS_AS(count_of(visiting(ctx, 20, 2, add_then_fail)), not_an_exception);
  CHECK(seen.value() == 10);
}
