#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include <stagefuse/core/metrics.hpp>

namespace stagefuse {

/// Sizes that rarely need changing. Tests shrink them, so that tiny inputs reach every boundary.
struct tuning_options {
  std::int64_t read_block_bytes = 0;  ///< read from a file at a time; 256 KiB
  std::int64_t combine_keys = 0;      ///< held by a map task's combining table; 131,072
};

/// When jobs that last over a second show their progress on standard error.
enum class progress_mode : std::uint8_t {
  automatic,  ///< as STAGEFUSE_PROGRESS says, 1 or 0; without it, on a terminal
  always,
  never,
};

/// A context's settings. Zero or empty means the default.
struct options {
  std::int64_t threads = 0;      ///< tasks that run at once; one per core
  std::int64_t parallelism = 0;  ///< partitions of a source that is given no count; two per core
  std::stop_token stop_token{};  ///< once stopped, every job of the context throws `cancelled`
  progress_mode progress_bar = progress_mode::automatic;
  /// Called as each stage begins and each task succeeds, on any thread, but for one job never twice at once.
  /// An exception from it fails the job.
  std::function<void(const job_progress&)> on_progress{};
  tuning_options tuning{};
};

}  // namespace stagefuse
