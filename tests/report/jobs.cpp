// What running jobs, and explain, put in reports.

#include "support/catch.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <functional>
#include <source_location>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

namespace sf = stagefuse;

using number = std::int64_t;
using numbered = sf::dataset<std::pair<number, number>>;
using visitor = std::function<void(number)>;

constexpr auto digits_line = std::source_location::current().line() + 4;

/// The numbers below 100 keyed by their last digit, with `visit` called on each.
numbered digits(sf::context& ctx, number partitions, visitor visit = {}) {
  return sf::range(ctx, 0, 100, 1, partitions) | sf::map([visit = std::move(visit)](number n) {
           if (visit) visit(n);
           return std::pair{n % 10, n};
         });
}

constexpr auto sums_line = std::source_location::current().line() + 1;
numbered sums(const numbered& pairs, number count) { return pairs | sf::reduceByKey(std::plus{}, count); }

const std::string at_digits = " at jobs.cpp:" + std::to_string(digits_line);
const std::string at_sums = " at jobs.cpp:" + std::to_string(sums_line);

TEST_CASE("explain lists stages, fused operators and the reason for each shuffle, and runs nothing") {
  sf::context ctx;
  const numbered source = digits(ctx, 4, [](number) { throw std::logic_error("explain ran a task"); });
  const std::vector<std::string> lines{
      "Stage 0: 4 partitions",
      "  range" + at_digits,
      "  map",
      "  reduceByKey" + at_sums + " (shuffle: the input has no partitioner)",
      "Stage 1: 3 partitions, reads stage 0",
      "  reduceByKey" + at_sums,
      "  reduceByKey" + at_sums + " (no shuffle: the input is already partitioned)",
      "  reduceByKey" + at_sums + " (shuffle: the input has a different partitioner)",
      "Stage 2: 1 partition, reads stage 1",
      "  reduceByKey" + at_sums};
  std::string expected;
  for (const std::string& line : lines) expected += line + '\n';

  CHECK((sums(sums(sums(source, 3), 3), 1) | sf::explain) == expected);
  CHECK(ctx.jobs().empty());
}

TEST_CASE("explain cannot drive a terminal") {
  sf::context ctx;
  const numbered hostile = digits(ctx, 1) | sf::named("a\x1b[2J\n\xff");
  CHECK_THAT(hostile | sf::explain(), ContainsSubstring(R"(named (a\u001b[2J\u000a\ufffd))"));
}

TEST_CASE("jobs and stages are named by their operators and the user's line") {
  sf::context ctx;
  CHECK((sums(digits(ctx, 4), 3) | sf::count) == 10);
  const sf::job_report job = ctx.jobs().at(0);
  CHECK(job.name == "reduceByKey | count" + at_sums);
  CHECK(job.stages.at(0).name == "range | map | reduceByKey" + at_digits);
  CHECK(job.stages.at(1).name == job.name);
}

TEST_CASE("named names its stage, and the last name names the job") {
  sf::context ctx;
  const numbered once = sums(digits(ctx, 4) | sf::named("first"), 3);
  CHECK((sums(once | sf::named("second"), 2) | sf::count) == 10);
  const sf::job_report job = ctx.jobs().at(0);
  CHECK(job.name == "second");
  CHECK(job.stages.at(0).name == "first");
  CHECK(job.stages.at(1).name == "second");
  CHECK(job.stages.at(2).name == "reduceByKey | count" + at_sums);
}

TEST_CASE("each task has its counts, and lies within its stage") {
  sf::context ctx;
  CHECK((sums(digits(ctx, 4), 3) | sf::count) == 10);
  const sf::job_report job = ctx.jobs().at(0);
  CHECK(job.state == sf::run_state::succeeded);
  REQUIRE(job.stages.size() == 2);
  const sf::stage_report& map = job.stages[0];
  REQUIRE(map.tasks.size() == 4);
  for (const sf::task_report& task : map.tasks) {
    CHECK(task.state == sf::run_state::succeeded);
    CHECK(task.input_records == 25);
    CHECK(task.shuffle_write_records == 10);
    CHECK(task.start >= map.start);
    CHECK(task.start + task.seconds <= map.start + map.seconds + 1e-9);
  }
  CHECK(map.input_records == 100);
  CHECK(map.shuffle_write_bytes > 0);
  CHECK(job.stages[1].shuffle_read_bytes == map.shuffle_write_bytes);
  CHECK(job.stages[1].parents == std::vector{map.id});
}

TEST_CASE("a failure has its stage, partition and message") {
  sf::context ctx;
  const numbered source = digits(ctx, 4, [](number n) {
    if (n == 60) throw std::runtime_error("sixty");
  });
  CHECK_THROWS_WITH(sums(source, 3) | sf::count, "sixty");
  const sf::job_report job = ctx.jobs().at(0);
  CHECK(job.state == sf::run_state::failed);
  CHECK(job.planned_stages == 2);
  REQUIRE(job.stages.size() == 1);
  REQUIRE(job.failure);
  CHECK(job.failure->message == "sixty");
  CHECK(job.failure->stage == job.stages[0].id);
  CHECK(job.failure->partition == 2);
  CHECK(job.stages[0].tasks.at(2).state == sf::run_state::failed);
}

TEST_CASE("a cache reports what it holds and the stages that it saves") {
  sf::context ctx;
  const numbered kept = sums(sums(digits(ctx, 4), 3), 2) | sf::cache;
  CHECK((kept | sf::count) == 10);
  CHECK((kept | sf::count) == 10);

  const sf::stage_report filling = ctx.jobs().at(0).stages.at(2);
  const auto filled = filling.operators.at(1).cache;
  REQUIRE(filled);
  CHECK_FALSE(filled->full);
  CHECK(filling.cache_read_records == 0);

  const sf::stage_report reading = ctx.jobs().at(1).stages.at(0);
  const auto read = reading.operators.at(0).cache;
  REQUIRE(read);
  CHECK(read->id == filled->id);
  CHECK(read->full);
  CHECK(read->records == 10);
  CHECK(read->saved_stages == 2);
  CHECK(reading.cache_read_records == 10);
  CHECK_THAT(kept | sf::explain, ContainsSubstring("saves 2 stages"));
}

TEST_CASE("a stage lists the named accumulators that it added to") {
  sf::context ctx;
  const sf::accumulator<number> total{ctx, "total"};
  const sf::accumulator<number> unnamed{ctx};
  const numbered source = digits(ctx, 4, [=](number n) {
    total.add(n);
    unnamed.add(1);
  });
  CHECK((sums(source, 3) | sf::count) == 10);
  const sf::job_report job = ctx.jobs().at(0);
  REQUIRE(job.stages.at(0).accumulators.size() == 1);
  CHECK(job.stages[0].accumulators[0].name == "total");
  CHECK(job.stages[0].accumulators[0].total == "4950");
  CHECK(job.stages.at(1).accumulators.empty());
}

TEST_CASE("history keeps the newest 1,000 jobs") {
  sf::context ctx{{.threads = 1}};
  const numbered source = digits(ctx, 1);
  number records = 0;
  for (int i = 0; i < 1005; ++i) records += source | sf::count;
  CHECK(records == 100'500);
  const auto jobs = ctx.jobs();
  REQUIRE(jobs.size() == 1000);
  CHECK(jobs.front().id == 5);
  CHECK(jobs.back().id == 1004);
}

TEST_CASE("the progress callback hears of each stage and task in order") {
  std::string heard;  // needs no lock, as calls never overlap
  const auto listen = [&](const sf::job_progress& now) {
    heard += sf::detail::message({now.stage, "/", now.stages, ":", now.tasks_done, "/", now.tasks, " "});
  };
  sf::context ctx{{.on_progress = listen}};
  CHECK((sums(digits(ctx, 3), 2) | sf::count) == 10);
  CHECK(heard == "0/2:0/3 0/2:1/3 0/2:2/3 0/2:3/3 1/2:0/2 1/2:1/2 1/2:2/2 ");
}

TEST_CASE("an exception from the progress callback fails that job only") {
  const number when = GENERATE(0, 2);
  const auto listen = [&](const sf::job_progress& now) {
    if (now.job == 0 && now.tasks_done == when) throw std::runtime_error("enough");
  };
  sf::context ctx{{.on_progress = listen}};
  CHECK_THROWS_WITH(digits(ctx, 4) | sf::count, "enough");
  CHECK(ctx.jobs().at(0).state == sf::run_state::failed);
  CHECK((digits(ctx, 4) | sf::count) == 100);
}

TEST_CASE("a report that cannot be written is an io_error that quotes the path") {
  const sf::context ctx;
  for (const auto write : {sf::write_html_report, sf::write_json_report, sf::write_trace}) {
    CHECK_THROWS_AS(write(ctx, "no-such-folder/run"), sf::io_error);
    CHECK_THROWS_WITH(write(ctx, "no-such-folder/run"), ContainsSubstring("\"no-such-folder/run\""));
  }
}

}  // namespace
