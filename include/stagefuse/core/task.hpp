#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <vector>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/error.hpp>
#include <stagefuse/core/metrics.hpp>
#include <stagefuse/core/plan.hpp>
#include <stagefuse/platform/memory.hpp>

namespace stagefuse::detail {

class memory_budget;
class memory_pool;
class spill_space;

/// Records that an in-memory source pushes between checks for cancellation.
inline constexpr std::uint64_t records_per_block = 2048;

/// Adds its own lifetime, times `weight`, to a number of seconds.
class stopwatch {
 public:
  explicit stopwatch(double& seconds, double weight = 1) noexcept : seconds_(&seconds), weight_(weight) {}
  stopwatch(const stopwatch&) = delete;
  stopwatch& operator=(const stopwatch&) = delete;
  STAGEFUSE_NOINLINE ~stopwatch() {
    // Set rather than added to, so that one stopwatch inside another does not count twice.
    *seconds_ =
        before_ + weight_ * std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  double* seconds_;
  double before_ = *seconds_;
  double weight_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What one task added to one accumulator. It is committed after the stage, in partition order.
class tally {
 public:
  explicit tally(const void* owner) noexcept : accumulator(owner) {}
  tally(const tally&) = delete;
  tally& operator=(const tally&) = delete;
  virtual ~tally() = default;

  virtual void commit() = 0;

  const void* accumulator;
};

/// Hears from tasks while they run, so that a stage of long tasks still shows signs of life.
class heartbeat {
 public:
  /// `due` is the task's own note of when it is next worth the trouble.
  virtual void beat(double& due) = 0;

 protected:
  ~heartbeat() = default;
};

/// The work on one partition of a stage. All per-task state lives here or in cursors, never in a thread.
struct alignas(cache_line_bytes) task {
  const plan* whole = nullptr;
  memory_pool* memory = nullptr;
  memory_budget* budget = nullptr;
  spill_space* disk = nullptr;
  const stop_signal* stop = nullptr;
  heartbeat* listener = nullptr;
  mutable double next_beat = 0;
  std::size_t index = 0;  // among the stage's tasks, which need not cover every partition
  std::uint64_t source_block = records_per_block;  // lowered by a consumer that buffers large records
  double share_done = 0;  // at least this much of the partition, if its source can tell
  task_report report;
  std::vector<std::unique_ptr<tally>> tallies;
  buffer<std::byte> posted;  // its result, for the other ranks of a cluster

  std::int64_t partition() const noexcept { return report.partition; }

  /// Call between blocks of work.
  STAGEFUSE_NOINLINE void poll() const {
    stop->poll();
    if (listener != nullptr) listener->beat(next_beat);
  }
};

}  // namespace stagefuse::detail
