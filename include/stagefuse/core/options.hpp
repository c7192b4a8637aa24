#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>

#include <stagefuse/core/metrics.hpp>

namespace stagefuse {

/// Sizes that rarely need changing. Tests shrink them, so that tiny inputs reach every boundary.
struct tuning_options {
  std::int64_t read_block_bytes = 0;  ///< read from a file at a time; 256 KiB
  std::int64_t combine_keys = 0;      ///< held by a map task's combining table; 131,072
  std::int64_t bucket_bytes = 0;      ///< past which a bucket is cut up before it is merged or sorted; 3 MiB
  std::int64_t round_bytes = 0;       ///< sent from one rank to another at a time; up to 256 KiB
};

/// When jobs that last over a second show their progress on standard error.
enum class progress_mode : std::uint8_t {
  automatic,  ///< as STAGEFUSE_PROGRESS says, 1 or 0; without it, on a terminal
  always,
  never,
};

/// A context's settings. Zero or empty means the default.
struct options {
  std::int64_t threads = 0;      ///< tasks that run at once; STAGEFUSE_THREADS, or one per core
  std::int64_t parallelism = 0;  ///< partitions of a source that is given no count; two per core
  /// Bytes that jobs and caches may hold, not counting results; STAGEFUSE_MEMORY, or half of the machine's.
  std::int64_t memory_limit = 0;
  std::filesystem::path temp_dir{};  ///< where the rest goes; STAGEFUSE_TEMP_DIR, or the system's
  bool always_spill = false;         ///< sends every shuffle to disk, even one that fits
  std::stop_token stop_token{};      ///< once stopped, every job of the context throws `cancelled`
  progress_mode progress_bar = progress_mode::automatic;
  /// Called as each stage begins and each task succeeds, on any thread, but for one job never twice at once.
  /// An exception from it fails the job.
  std::function<void(const job_progress&)> on_progress{};
  /// The longest line or CSV row that a file may have; 256 MiB, and at most 1 GiB.
  std::int64_t max_line_bytes = 0;
  tuning_options tuning{};
};

}  // namespace stagefuse
