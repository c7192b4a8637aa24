#pragma once

// Stands in for the library's header of this name. The thread sanitizer cannot see how a packaged oneTBB
// orders its tasks: it reports races that are not there, and suppressing those hides the ones that are.

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <vector>

#include <stagefuse/core/function_ref.hpp>

namespace stagefuse::detail {

inline std::int64_t available_cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

/// Runs each stage on new threads, which inherit the caller's floating-point modes.
class executor {
 public:
  explicit executor(std::int64_t threads) : threads_(static_cast<std::size_t>(threads)) {}

  void run(std::size_t count, function_ref<void(std::size_t, int)> body) const {
    std::atomic<std::size_t> next = 0;
    const auto work = [&](int thread) {
      // Relaxed, so that taking a task does not order it after another.
      for (std::size_t index = 0; (index = next.fetch_add(1, std::memory_order_relaxed)) < count;)
        body(index, thread);
    };
    std::vector<std::jthread> helpers;
    for (std::size_t i = 1; i < std::min(threads_, count); ++i)
      helpers.emplace_back(work, static_cast<int>(i));
    work(0);
  }

 private:
  std::size_t threads_;
};

}  // namespace stagefuse::detail
