// How soon a job stops is measured in calls of the user's functions, which repeat where times would not.

#include "memory/spill_checks.hpp"

#include <atomic>
#include <functional>
#include <ranges>
#include <stop_token>
#include <string>
#include <thread>

using namespace test;

namespace {

/// A job that calls `step` at least 100,000 times if it is left alone.
using long_job = std::function<void(const sf::context&, const std::function<void()>& step)>;

void check_stops(const long_job& job) {
  constexpr number steps_before = 1000;
  constexpr number most_steps_after = 20'000;
  for (const bool by_token : {false, true}) {
    CAPTURE(by_token);
    const scratch_folder temp;
    std::stop_source source;
    const sf::context ctx = make_context({.temp_dir = temp.path(),
                                          .always_spill = true,
                                          .stop_token = source.get_token(),
                                          .tuning = {.read_block_bytes = 4 * kib, .bucket_bytes = 4 * kib}});
    std::atomic<number> steps = 0;
    std::atomic<number> steps_when_asked = 0;
    const auto step = [&] {
      if (++steps != steps_before) return;
      std::thread([&] { by_token ? void(source.request_stop()) : ctx.cancel(); }).join();
      steps_when_asked = steps.load();
    };
    CHECK_THROWS_AS(job(ctx, step), sf::cancelled);
    CHECK(steps - steps_when_asked <= most_steps_after);
    CHECK(is_unused(temp));
    if (!by_token) CHECK((sf::range(ctx, 0, 10) | sf::count) == 10);
  }
}

sf::dataset<entry> entries_of(
    const sf::context& ctx, number count, number keys, const std::function<void()>& step = [] {}) {
  return sf::range(ctx, 0, count) | sf::map([=](number i) {
           step();
           return entry{i % keys, i};
         });
}

void read_sorted(const sf::dataset<entry>& input, const std::function<void()>& step = [] {}) {
  input | sf::sortByKey | sf::foreach ([&](const entry&) { step(); });
}

}  // namespace

TEST_CASE("a spilling sort is cancelled while it stores its input") {
  check_stops(
      [](const sf::context& ctx, const auto& step) { read_sorted(entries_of(ctx, 200'000, 200'000, step)); });
}

TEST_CASE("a spilling sort is cancelled while it reads back one hot key") {
  check_stops(
      [](const sf::context& ctx, const auto& step) { read_sorted(entries_of(ctx, 100'000, 1), step); });
}

TEST_CASE("a spilling join is cancelled within the matches of one key") {
  check_stops([](const sf::context& ctx, const auto& step) {
    entries_of(ctx, 2000, 1) | sf::join(entries_of(ctx, 2000, 1)) |
        sf::foreach ([&](const auto&) { step(); });
  });
}

TEST_CASE("a broadcast join is cancelled within the matches of one key") {
  check_stops([](const sf::context& ctx, const auto& step) {
    entries_of(ctx, 2000, 1) | sf::broadcastJoin(entries_of(ctx, 2000, 1)) |
        sf::foreach ([&](const auto&) { step(); });
  });
}

TEST_CASE("a scan is cancelled within a file") {
  const scratch_folder folder;
  const std::string file = folder.write("lines", std::string(200'000, '\n'));
  check_stops([&](const sf::context& ctx, const auto& step) {
    sf::textFile(ctx, file, 1) | sf::foreach ([&](std::string_view) { step(); });
  });
}

TEST_CASE("a checkpoint is cancelled while it looks over its input, and leaves no file") {
  const scratch_folder folder;
  check_stops([&](const sf::context& ctx, const auto& step) {
    const auto stepping = [&](int value) {
      step();
      return value;
    };
    sf::parallelize(ctx, std::views::iota(0, 200'000) | std::views::transform(stepping)) |
        sf::checkpoint(folder.path()) | sf::count;
  });
  CHECK(is_unused(folder));
}
