#pragma once

#include <cstddef>
#include <list>
#include <mutex>
#include <utility>
#include <vector>

#include <stagefuse/core/metrics.hpp>

namespace stagefuse::detail {

/// The reports of recent jobs. The newest is always kept, however large.
class job_history {
 public:
  static constexpr std::size_t most_tasks = 200'000;

  void add(job_report job) {
    const std::lock_guard lock(mutex_);
    tasks_ += task_count(jobs_.emplace_back(std::move(job)));
    while (jobs_.size() > most_jobs_kept || (jobs_.size() > 1 && tasks_ > most_tasks)) {
      tasks_ -= task_count(jobs_.front());
      jobs_.pop_front();
    }
  }

  std::vector<job_report> jobs() const {
    const std::lock_guard lock(mutex_);
    return {jobs_.begin(), jobs_.end()};
  }

 private:
  static std::size_t task_count(const job_report& job) noexcept {
    std::size_t count = 0;
    for (const stage_report& stage : job.stages) count += stage.tasks.size();
    return count;
  }

  mutable std::mutex mutex_;
  std::list<job_report> jobs_;
  std::size_t tasks_ = 0;
};

}  // namespace stagefuse::detail
