#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/lineage.hpp>
#include <stagefuse/core/options.hpp>
#include <stagefuse/core/task.hpp>
#include <stagefuse/report/html.hpp>
#include <stagefuse/report/json.hpp>
#include <stagefuse/report/live_report.hpp>
#include <stagefuse/report/progress_bar.hpp>
#include <stagefuse/report/report_file.hpp>
#include <stagefuse/report/trace.hpp>
#include <stagefuse/runtime/cluster.hpp>
#include <stagefuse/runtime/defaults.hpp>
#include <stagefuse/runtime/executor.hpp>
#include <stagefuse/runtime/history.hpp>
#include <stagefuse/runtime/memory_budget.hpp>
#include <stagefuse/runtime/memory_pool.hpp>
#include <stagefuse/runtime/spill_space.hpp>

namespace stagefuse {
namespace detail {

inline task*& task_on_this_thread() noexcept {
  thread_local task* running = nullptr;
  return running;
}

inline std::int64_t next_context_id() noexcept {
  static std::atomic<std::int64_t> made = 0;
  return made++;
}

/// What a context and all of its pipelines share.
class context_state {
 public:
  STAGEFUSE_COLD context_state(options given, std::unique_ptr<cluster> ranks)
      : settings(with_defaults(std::move(given))),
        peers(std::move(ranks)),
        budget(settings.memory_limit, settings.threads),
        tasks(budget.tasks_at_once()) {}

  /// Lets the system have the memory that lies idle, but for what is `wanted` again, or a little that makes
  /// the next job start faster.
  void trim_memory(std::size_t wanted = 0) noexcept {
    memory.trim(
        std::max(wanted, static_cast<std::size_t>(std::min<std::int64_t>(64 << 20, budget.limit() / 8))));
  }

  /// How many checkpoints this context has already made in a folder.
  STAGEFUSE_COLD std::int64_t next_checkpoint_in(const std::filesystem::path& folder) {
    const std::string name = (folder / "").lexically_normal().string();
    const std::lock_guard lock(mutex_);
    for (auto& [known, made] : checkpoints_) {
      if (known == name) return made++;
    }
    checkpoints_.emplace_back(name, 1);
    return 0;
  }

  /// Seconds since the context was made.
  double now() const noexcept {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - created_).count();
  }

  const options settings;
  const std::unique_ptr<cluster> peers;  // null in a plain context
  memory_budget budget;
  const std::int64_t id = next_context_id();
  const std::int64_t usable_threads = std::min(budget.tasks_at_once(), this_machine().cores);
  const progress_style bar_style =
      is_leader(peers.get()) ? choose_progress_style(settings.progress_bar) : progress_style::none;
  live_report* const report_file = is_leader(peers.get()) ? live_report::from_environment() : nullptr;
  executor tasks;
  memory_pool memory;
  spill_space disk{settings.temp_dir};
  job_history history;
  std::atomic<std::uint64_t> cancellations = 0;
  std::atomic<std::int64_t> jobs_started = 0;
  std::atomic<std::int64_t> stages_started = 0;
  std::atomic<std::int64_t> caches_made = 0;

  // Each shared library may have its own copy of the thread_local; through this, all use the same one.
  task*& (*const current_task)() noexcept = task_on_this_thread;

 private:
  std::mutex mutex_;
  std::vector<std::pair<std::string, std::int64_t>> checkpoints_;
  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
};

/// Keeps a context alive for a user of its memory, and afterwards lets the system have what lies idle.
struct context_lease {
  explicit context_lease(context_ptr leased) noexcept : state(std::move(leased)) {}
  context_lease(const context_lease&) = delete;
  context_lease& operator=(const context_lease&) = delete;
  ~context_lease() { state->trim_memory(); }

  context_ptr state;
};

}  // namespace detail

/// The threads, memory and job history that pipelines share. Copies refer to the same context, which lives as
/// long as any pipeline made from it. All of it is safe to use from several threads.
class context {
 public:
  context() : context(options{}) {}
  explicit context(options settings) : context(std::move(settings), nullptr) {}

  /// Not part of the public interface: see `mpi::make_context`.
  context(options settings, std::unique_ptr<detail::cluster> peers)
      : state_(std::make_shared<detail::context_state>(std::move(settings), std::move(peers))) {}

  /// This process's number among those that share the context's jobs, and how many they are.
  [[nodiscard]] std::int64_t rank() const noexcept { return state_->peers ? state_->peers->rank : 0; }
  [[nodiscard]] std::int64_t ranks() const noexcept { return state_->peers ? state_->peers->ranks : 1; }

  /// The options in force, with every default filled in.
  [[nodiscard]] const options& settings() const noexcept { return state_->settings; }

  /// Reports of recent jobs, in the order that they ended.
  [[nodiscard]] std::vector<job_report> jobs() const { return state_->history.jobs(); }

  /// Makes the jobs that are running now throw `cancelled`. Later jobs run as usual.
  void cancel() const noexcept { ++state_->cancellations; }

  /// Not part of the public interface.
  const detail::context_ptr& state() const noexcept { return state_; }

 private:
  detail::context_ptr state_;
};

/// The context of sources that are given none.
inline context& default_context() {
  static context shared;
  return shared;
}

namespace detail {

inline const context_ptr& context_of(const node& root) {
  return root.context() ? root.context() : default_context().state();
}

}  // namespace detail

/// Writes the context's recent jobs as one web page that needs no network. Like the two below, it replaces
/// the file in one step, or throws `io_error`.
inline void write_html_report(const context& ctx, const std::filesystem::path& path) {
  detail::write_report_file(path, detail::html_report(detail::json_report(ctx.jobs())));
}

/// Writes the context's recent jobs as JSON, in the format that docs/reports.md describes.
inline void write_json_report(const context& ctx, const std::filesystem::path& path) {
  detail::write_report_file(path, detail::json_report(ctx.jobs()));
}

/// Writes the context's recent jobs in Chrome's trace format, which Perfetto opens.
inline void write_trace(const context& ctx, const std::filesystem::path& path) {
  detail::write_report_file(path, detail::trace_report(ctx.jobs()));
}

}  // namespace stagefuse
