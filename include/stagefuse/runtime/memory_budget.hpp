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
      : limit_(limit),
        tasks_(std::clamp<std::int64_t>((limit + working_bytes) / (2 * working_bytes), 1, threads)) {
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

 private:
  friend class memory_charge;

  static constexpr std::int64_t working_bytes = 16 << 20;

  std::int64_t limit_;
  std::int64_t tasks_;
  std::int64_t batch_ = 0;
  std::int64_t room_ = 0;
  std::atomic<std::int64_t> used_ = 0;
  std::atomic<std::int64_t> pinned_ = 0;  // a part of used_
};

/// One holder's part of a budget, given back on destruction.
class memory_charge {
 public:
  explicit memory_charge(memory_budget& budget) noexcept : budget_(&budget) {}
  memory_charge(memory_charge&& other) noexcept
      : budget_(other.budget_),
        spillable_(std::exchange(other.spillable_, 0)),
        pinned_(std::exchange(other.pinned_, 0)) {}
  memory_charge& operator=(memory_charge&&) = delete;
  STAGEFUSE_NOINLINE ~memory_charge() {
    if (spillable_ + pinned_ != 0) budget_->used_ -= spillable_ + pinned_;
    if (pinned_ != 0) budget_->pinned_ -= pinned_;
  }

  STAGEFUSE_NOINLINE void set_spillable(std::size_t bytes) noexcept {
    const auto size = static_cast<std::int64_t>(bytes);
    if (size != spillable_) budget_->used_ += size - std::exchange(spillable_, size);
  }

  /// For what cannot go to disk. It pushes other things there, and that of all holders must fit the limit.
  STAGEFUSE_NOINLINE void set_pinned(std::size_t bytes, std::string_view what, std::string_view remedy) {
    const auto size = static_cast<std::int64_t>(bytes);
    const std::int64_t growth = size - std::exchange(pinned_, size);
    if (growth == 0) return;
    budget_->used_ += growth;
    const std::int64_t total = budget_->pinned_ += growth;
    if (growth < 0 || total <= budget_->limit_) return;
    fail<memory_error>(
        {what, " needs at least ", size, " bytes at once",
         total > size ? message({", beside ", total - size, " held by other tasks and caches"}) : "",
         ", but the memory limit is ", budget_->limit_, "; ", remedy, ", or raise memory_limit"});
  }

  /// As `set_pinned`, for something that grows by a record at a time.
  STAGEFUSE_INLINE void grow_pinned(std::size_t bytes, std::string_view what, std::string_view remedy) {
    constexpr std::size_t step = std::size_t{256} << 10;
    if (bytes >= static_cast<std::size_t>(pinned_) + step) set_pinned(bytes, what, remedy);
  }

  void set_unserializable(std::size_t bytes) {
    set_pinned(bytes, "holding records that cannot be written to disk",
               "specialise stagefuse::serializer for their type");
  }

 private:
  memory_budget* budget_;
  std::int64_t spillable_ = 0;
  std::int64_t pinned_ = 0;
};

}  // namespace stagefuse::detail
