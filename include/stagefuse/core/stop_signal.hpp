#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <utility>

#include <stagefuse/core/error.hpp>

namespace stagefuse::detail {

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

  STAGEFUSE_NOINLINE void poll() const {
    if (raised()) throw cancelled();
  }

  /// For a loop of cheap steps that may be very long.
  STAGEFUSE_INLINE void poll_every_so_often(std::size_t step) const {
    if (step % 65'536 == 0) poll();
  }

 private:
  const std::atomic<std::uint64_t>* cancellations_;
  std::uint64_t cancellations_at_start_;
  std::stop_token token_;
  std::atomic<bool> raised_ = false;
};

}  // namespace stagefuse::detail
