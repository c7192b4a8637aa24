#pragma once

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <stagefuse/core/metrics.hpp>
#include <stagefuse/platform/console.hpp>
#include <stagefuse/report/html.hpp>
#include <stagefuse/report/json.hpp>
#include <stagefuse/report/report_file.hpp>

namespace stagefuse::detail {

/// The page that STAGEFUSE_REPORT asks for, which shows the jobs of every context in the program. Jobs are
/// kept as lines of JSON, so that it shares nothing with them and outlives their contexts.
class live_report {
 public:
  /// A running job's place.
  using slot = std::size_t;
  static constexpr slot no_slot = ~slot{0};

  /// Null unless the variable is set. Never destroyed, since a static's destructor may still run a job.
  STAGEFUSE_COLD static live_report* from_environment() {
    static live_report* const instance = []() -> live_report* {
      const std::string_view path = environment_variable("STAGEFUSE_REPORT");
      if (path.empty()) return nullptr;
      auto* const made = new live_report(path);
      std::atexit([] { from_environment()->close(); });
      return made;
    }();
    return instance;
  }

  /// A relative path keeps its meaning if the program changes folder.
  explicit live_report(const std::filesystem::path& path) {
    std::error_code unknown_folder;
    path_ = std::filesystem::absolute(path, unknown_folder);
    if (unknown_folder) path_ = path;
  }

  /// Takes the job as it stands, and writes the file if that is due. A failure is written at once, as its
  /// exception may end the program. Returns the seconds until another snapshot is worth taking.
  STAGEFUSE_COLD double publish(const job_report& job, slot& place) noexcept {
    const std::lock_guard lock(mutex_);
    try {
      if (place != no_slot) running_[place].clear();
      if (job.state == run_state::running) {
        if (place == no_slot) place = free_slot();
        append_job_line(running_[place], job);
      } else {
        append_job_line(ended_, job);
        if (++ended_jobs_ > 2 * most_jobs_kept || ended_.size() > 2 * most_bytes) forget_oldest();
      }
      if (closed_ || job.failure || now() >= next_write_) write();
    } catch (const std::exception& failure) {
      complain(failure);
    }
    return pause_;
  }

  /// Writes the last version, which no longer reloads itself.
  STAGEFUSE_COLD void close() noexcept {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    try {
      write();
    } catch (const std::exception& failure) {
      complain(failure);
    }
  }

 private:
  static constexpr std::size_t most_bytes = std::size_t{32} << 20;

  static double now() noexcept {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  slot free_slot() {
    slot place = 0;
    while (place < running_.size() && !running_[place].empty()) ++place;
    // NOLINTNEXTLINE(modernize-use-emplace): that would be one more instantiation in every program
    if (place == running_.size()) running_.emplace_back();
    return place;
  }

  STAGEFUSE_COLD void forget_oldest() {
    std::size_t cut = 0;
    while (ended_jobs_ > most_jobs_kept || (ended_jobs_ > 1 && ended_.size() - cut > most_bytes)) {
      cut = ended_.find('\n', cut) + 1;
      --ended_jobs_;
    }
    ended_.erase(0, cut);
  }

  STAGEFUSE_COLD void write() {
    forget_oldest();
    std::string lines = ended_;
    for (const std::string& line : running_) lines += line;
    // Larger files are written less often, so that writing stays a small share of the program's time.
    constexpr double bytes_per_second = 2e6;
    pause_ = 2 + static_cast<double>(lines.size()) / bytes_per_second;
    next_write_ = now() + pause_;
    write_report_file(path_, html_report(json_document(lines, !closed_)));
  }

  /// The job's result matters more than its report, so this is said once and never thrown.
  STAGEFUSE_COLD void complain(const std::exception& failure) noexcept {
    if (std::exchange(has_complained_, true)) return;
    std::fprintf(stderr, "stagefuse: STAGEFUSE_REPORT: %s\n", failure.what());
  }

  std::filesystem::path path_;
  std::mutex mutex_;
  std::string ended_;
  std::size_t ended_jobs_ = 0;
  std::vector<std::string> running_;  // empty where free
  double pause_ = 0;                  // in seconds
  double next_write_ = 0;
  bool closed_ = false;
  bool has_complained_ = false;
};

}  // namespace stagefuse::detail
