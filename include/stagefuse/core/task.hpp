#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <vector>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/metrics.hpp>
#include <stagefuse/core/plan.hpp>
#include <stagefuse/platform/memory.hpp>

namespace stagefuse::detail {

class memory_pool;

/// Tells an action's tasks to give up: one of them failed, or the user cancelled.
class stop_signal {
 public:
  stop_signal(const std::atomic<std::uint64_t>& cancellations, std::stop_token token) noexcept
      : cancellations_(&cancellations), cancellations_at_start_(cancellations), token_(std::move(token)) {}

  void raise() noexcept { raised_ = true; }

  bool raised() const noexcept {
    return raised_.load(std::memory_order_relaxed) ||
           cancellations_->load(std::memory_order_relaxed) != cancellations_at_start_ ||
           token_.stop_requested();
  }

 private:
  const std::atomic<std::uint64_t>* cancellations_;
  std::uint64_t cancellations_at_start_;
  std::stop_token token_;
  std::atomic<bool> raised_ = false;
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

/// The work on one partition of a stage. All per-task state lives here or in cursors, never in a thread.
struct alignas(cache_line_bytes) task {
  const plan* whole = nullptr;
  memory_pool* memory = nullptr;
  const stop_signal* stop = nullptr;
  std::size_t index = 0;  // among the stage's tasks, which need not cover every partition
  task_report report;
  std::vector<std::unique_ptr<tally>> tallies;

  std::int64_t partition() const noexcept { return report.partition; }

  /// Call between blocks of work.
  STAGEFUSE_NOINLINE void poll() const {
    if (stop->raised()) throw cancelled();
  }
};

}  // namespace stagefuse::detail
