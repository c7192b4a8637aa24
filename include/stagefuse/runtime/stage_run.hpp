#pragma once

#include <exception>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <stagefuse/core/function_ref.hpp>
#include <stagefuse/core/plan.hpp>
#include <stagefuse/core/task.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/runtime/job_monitor.hpp>

namespace stagefuse::detail {

/// The partitions from `first` up to, but not including, `last`.
struct partition_range {
  std::int64_t first = 0;
  std::int64_t last = 0;

  std::size_t size() const noexcept { return static_cast<std::size_t>(last - first); }
};

/// An accumulator, as reports see it.
class accumulator_total {
 public:
  accumulator_total() = default;
  accumulator_total(const accumulator_total&) = delete;
  accumulator_total& operator=(const accumulator_total&) = delete;
  virtual ~accumulator_total() = default;

  /// Adds its total to the report, if it has a name and is not yet there.
  virtual void list_in(stage_report& report) const = 0;

  /// What its tallies know it by.
  const void* identity() const noexcept { return this; }
  static const accumulator_total& of(const tally& share) noexcept {
    return *static_cast<const accumulator_total*>(share.accumulator);
  }
};

/// The tasks of one stage while it runs.
class stage_run {
 public:
  stage_run(context_state& context, const plan& whole, stop_signal& stop, partition_range partitions,
            job_monitor& monitor)
      : context_(&context), stop_(&stop), monitor_(&monitor), tasks_(partitions.size()) {
    for (std::size_t i = 0; i < tasks_.size(); ++i) {
      tasks_[i].whole = &whole;
      tasks_[i].memory = &context.memory;
      tasks_[i].budget = &context.budget;
      tasks_[i].disk = &context.disk;
      tasks_[i].stop = &stop;
      tasks_[i].index = i;
      tasks_[i].report.partition = partitions.first + static_cast<std::int64_t>(i);
    }
  }

  std::size_t size() const noexcept { return tasks_.size(); }

  /// Runs `body` for every task in parallel. The first exception stops the others, and is rethrown.
  STAGEFUSE_NOINLINE void run(function_ref<void(task&)> body) {
    const bool again = std::exchange(has_run_, true);
    for (task& each : tasks_) each.listener = monitor_->listener();
    monitor_->begin_pass(again ? 1 : 0, tasks_.size());
    context_->tasks.run(tasks_.size(), [&](std::size_t index, int thread) {
      task& work = tasks_[index];
      try {
        // Outside the attempt, so that time spent on reports is not taken for the task's.
        monitor_->task_begins(work, thread);
        attempt(work, again ? work.report.second_pass.emplace() : work.report, thread, body);
        monitor_->task_ended(work);
      } catch (...) {
        note_failure(work);
      }
    });
    if (exception_) std::rethrow_exception(exception_);
  }

  /// Runs more of the first task, if there is one, on the calling thread.
  void resume(function_ref<void(task&)> body) {
    if (tasks_.empty()) return;
    attempt(tasks_.front(), tasks_.front().report, 0, body);
    if (exception_) std::rethrow_exception(exception_);
  }

  /// Commits the accumulators of the tasks that succeeded, and fills in the report.
  STAGEFUSE_COLD void finish(stage_report& report) {
    for (const task& each : tasks_) report.tasks[each.index] = each.report;
    add_up_tasks(report);
    for (const task& each : tasks_) {
      if (each.report.state != run_state::succeeded) continue;
      for (const auto& added : each.tallies) added->commit();
    }
    for (const task& each : tasks_) {
      for (const auto& added : each.tallies) accumulator_total::of(*added).list_in(report);
    }
  }

  /// The partition whose exception is rethrown, or -1.
  std::int64_t failed_partition() const noexcept { return failed_partition_; }

 private:
  void attempt(task& work, time_span& span, int thread, function_ref<void(task&)> body) noexcept {
    const double start = context_->now();
    if (span.seconds == 0) span = {thread, start, 0};
    task* const outer = std::exchange(context_->current_task(), &work);
    try {
      work.poll();
      work.report.state = run_state::running;
      body(work);
      work.report.state = run_state::succeeded;
    } catch (...) {
      note_failure(work);
    }
    context_->current_task() = outer;
    span.seconds += context_->now() - start;
  }

  /// Call while handling the exception.
  STAGEFUSE_COLD void note_failure(task& work) noexcept {
    const std::lock_guard lock(mutex_);
    if (work.report.state == run_state::failed) return;
    work.report.state = exception_ ? run_state::stopped : run_state::failed;
    if (exception_) return;
    exception_ = std::current_exception();
    failed_partition_ = work.partition();
    stop_->raise();
  }

  context_state* context_;
  stop_signal* stop_;
  job_monitor* monitor_;
  std::vector<task> tasks_;
  bool has_run_ = false;
  std::mutex mutex_;
  std::exception_ptr exception_;
  std::int64_t failed_partition_ = -1;
};

}  // namespace stagefuse::detail
