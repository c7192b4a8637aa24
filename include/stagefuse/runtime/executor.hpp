#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

// oneTBB has a function named `emit`, which Qt defines away.
#pragma push_macro("emit")
#undef emit
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#pragma pop_macro("emit")

#include <stagefuse/core/function_ref.hpp>

namespace stagefuse::detail {

inline std::int64_t available_cores() { return tbb::info::default_concurrency(); }

/// Runs tasks on oneTBB. Nothing else in the library knows of it.
class executor {
 public:
  explicit executor(std::int64_t threads)
      : arena_(attainable(threads)), threads_(static_cast<std::size_t>(threads)) {}

  /// Calls `body(index, thread)` once for each index below `count`, starting them in order. It must not
  /// throw.
  void run(std::size_t count, function_ref<void(std::size_t, int)> body) {
    // Isolated, or a cancelled task of the user's would skip ours in silence. Built on the calling thread,
    // whose floating-point modes it carries to the workers.
    tbb::task_group_context scope(tbb::task_group_context::isolated, tbb::task_group_context::fp_settings);
    // Handing out a task costs more than a tiny one does. So each takes several indexes if there are very
    // many, though not so many that other jobs must wait long for a thread.
    const std::size_t each = count / (tasks_per_thread * threads_) + 1;
    std::atomic<std::size_t> next = 0;
    const auto run_next = [&] {
      // A task that waits on nested work must not pick up its own siblings.
      tbb::this_task_arena::isolate([&] {
        const int thread = tbb::this_task_arena::current_thread_index();
        for (std::size_t done = 0, index = 0; done < each && (index = next++) < count; ++done)
          body(index, thread);
      });
    };
    arena_.execute([&] {
      tbb::this_task_arena::isolate([&] {
        tbb::task_group tasks(scope);
        for (std::size_t i = 0; i < count; i += each) tasks.run(run_next);
        tasks.wait();
      });
    });
  }

 private:
  // Asking an arena for more than the process allows gains nothing and prints a warning.
  static int attainable(std::int64_t threads) {
    const auto allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return static_cast<int>(
        std::min(threads, std::max(available_cores(), static_cast<std::int64_t>(allowed))));
  }

  static constexpr std::size_t tasks_per_thread = 32;

  tbb::task_arena arena_;
  std::size_t threads_;
};

}  // namespace stagefuse::detail
