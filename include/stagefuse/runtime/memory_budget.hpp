#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <stagefuse/core/error.hpp>

namespace stagefuse::detail {

/// How a context's memory limit is shared out. It decides where pages live and how many tasks run at once,
/// and never what a result is. No task waits on it.
///
/// Each running task is allowed a fixed amount for its tables and buffers, whose sizes are capped by
/// constants. The rest is for pages and caches, which are counted as they grow. Each task can always gather
/// one batch of pages, so that it writes to disk in large pieces; what is left beyond that may stay in
/// memory.
class memory_budget {
 public:
  static constexpr std::int64_t smallest_limit = 4 << 20;

  STAGEFUSE_COLD memory_budget(std::int64_t limit, std::int64_t threads)
      : limit_(limit), tasks_(std::clamp<std::int64_t>(limit / (2 * working_bytes), 1, threads)) {
    if (limit < smallest_limit) {
      fail<memory_error>(
          {"the memory limit is ", limit, " bytes, but must be at least ", smallest_limit, " (4M)"});
    }
    const std::int64_t counted = std::max(limit - tasks_ * working_bytes, limit / 2);
    batch_ = std::clamp<std::int64_t>(counted / (3 * tasks_), 1 << 20, 64 << 20);
    room_ = counted - tasks_ * batch_;
  }

  std::int64_t limit() const noexcept { return limit_; }
  std::int64_t tasks_at_once() const noexcept { return tasks_; }
  std::size_t batch_bytes() const noexcept { return static_cast<std::size_t>(batch_); }

  /// Whether what can go to disk should.
  bool is_full() const noexcept { return used_.load(std::memory_order_relaxed) > room_; }

  /// For something that must be in memory all at once.
  void require_room(std::size_t bytes, std::string_view what, std::string_view remedy) const {
    if (bytes <= static_cast<std::size_t>(limit_)) return;
    fail<memory_error>({what, " needs at least ", bytes, " bytes at once, but the memory limit is ", limit_,
                        "; ", remedy, ", or raise memory_limit"});
  }

 private:
  friend class memory_charge;

  static constexpr std::int64_t working_bytes = 16 << 20;

  std::int64_t limit_;
  std::int64_t tasks_;
  std::int64_t batch_ = 0;
  std::int64_t room_ = 0;
  std::atomic<std::int64_t> used_ = 0;
  std::atomic<std::int64_t> unspillable_ = 0;  // a part of used_
};

/// One holder's part of a budget, given back on destruction.
class memory_charge {
 public:
  explicit memory_charge(memory_budget& budget) noexcept : budget_(&budget) {}
  memory_charge(memory_charge&& other) noexcept
      : budget_(other.budget_),
        bytes_(std::exchange(other.bytes_, 0)),
        unspillable_(std::exchange(other.unspillable_, 0)) {}
  memory_charge& operator=(memory_charge&&) = delete;
  STAGEFUSE_NOINLINE ~memory_charge() {
    budget_->used_ -= bytes_;
    budget_->unspillable_ -= unspillable_;
  }

  /// `unspillable` bytes, of objects with no serializer, are in addition. Those of all holders must fit the
  /// limit.
  STAGEFUSE_NOINLINE void set(std::size_t spillable, std::size_t unspillable = 0) {
    const auto stuck = static_cast<std::int64_t>(unspillable);
    const auto bytes = static_cast<std::int64_t>(spillable) + stuck;
    if (bytes != bytes_) budget_->used_ += bytes - std::exchange(bytes_, bytes);
    if (stuck == unspillable_) return;
    const std::int64_t total = budget_->unspillable_ += stuck - std::exchange(unspillable_, stuck);
    budget_->require_room(static_cast<std::size_t>(total), "holding records that cannot be written to disk",
                          "specialise stagefuse::serializer for their type");
  }

 private:
  memory_budget* budget_;
  std::int64_t bytes_ = 0;
  std::int64_t unspillable_ = 0;
};

}  // namespace stagefuse::detail
