#pragma once

// Every context that the tests use is made here, so that the whole suite can run under other options.

#include "support/ranks.hpp"

#include <stagefuse/stagefuse.hpp>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

namespace sf = stagefuse;

namespace test {

inline constexpr std::array<std::int64_t, 3> thread_counts{1, 2, 8};

/// A lone partition, a few, and more than a small input has records.
inline constexpr std::array<std::int64_t, 4> partition_counts{1, 2, 7, 64};

/// Set by the programs that run these same tests on several ranks.
inline sf::context (*spread_context)(sf::options) = nullptr;

/// The defaults are fixed, so that no expected result depends on the machine. With STAGEFUSE_TEST_SPILLING
/// set, a few records are enough to be spilled, cut up, streamed as a hot key or sorted in passes.
inline sf::context make_context(sf::options settings = {}) {
  if (settings.threads == 0) settings.threads = 2;
  if (settings.parallelism == 0) settings.parallelism = 4;
  if (std::getenv("STAGEFUSE_TEST_SPILLING") != nullptr) {
    settings.always_spill = true;
    if (settings.tuning.bucket_bytes == 0) settings.tuning.bucket_bytes = 64;
  }
  return spread_context != nullptr ? spread_context(std::move(settings)) : sf::context{std::move(settings)};
}

inline sf::job_report last_job(const sf::context& ctx) { return ctx.jobs().back(); }

/// How many tasks each stage of the last job had.
inline std::vector<std::size_t> last_job_tasks(const sf::context& ctx) {
  std::vector<std::size_t> tasks;
  for (const sf::stage_report& stage : last_job(ctx).stages) tasks.push_back(stage.tasks.size());
  return tasks;
}

}  // namespace test
