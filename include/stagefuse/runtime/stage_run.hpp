#pragma once

#include <algorithm>
#include <exception>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <stagefuse/core/function_ref.hpp>
#include <stagefuse/core/plan.hpp>
#include <stagefuse/core/sendable.hpp>
#include <stagefuse/core/task.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/runtime/job_monitor.hpp>

namespace stagefuse::detail {

/// An accumulator, as reports and other ranks see it.
class accumulator_total {
 public:
  accumulator_total() = default;
  accumulator_total(const accumulator_total&) = delete;
  accumulator_total& operator=(const accumulator_total&) = delete;
  virtual ~accumulator_total() = default;

  /// Adds its total to the report, if it has a name and is not yet there.
  virtual void list_in(stage_report& report) const = 0;

  virtual void write_share(const tally& share, buffer<std::byte>& bytes) const = 0;

  /// Gives `work` a share that another rank wrote.
  virtual void read_share(std::span<const std::byte> bytes, task& work) = 0;

  /// What its tallies know it by.
  const void* identity() const noexcept { return this; }
  static const accumulator_total& of(const tally& share) noexcept {
    return *static_cast<const accumulator_total*>(share.accumulator);
  }

  const cluster* known_to = nullptr;
  std::int64_t number = -1;  // in that cluster
};

/// Sends a task's results to the other ranks, if there are any. `stage_run::share_posts` hands them over.
template <class T>
void post_each(task& work, std::span<const T> values) {
  if (work.whole->peers() != nullptr) detail::append_each_encoded<T>(work.posted, values);
}

template <class T>
void post(task& work, const T& value) {
  detail::post_each<T>(work, {std::addressof(value), 1});
}

/// The tasks of one stage while it runs. In a cluster each rank lists them all, and runs its own.
class stage_run {
 public:
  /// `partitions` are some of the `total` that the stage has.
  STAGEFUSE_COLD stage_run(context_state& context, const plan& whole, stop_signal& stop,
                           partition_range partitions, std::int64_t total, job_monitor& monitor)
      : context_(&context), stop_(&stop), monitor_(&monitor), tasks_(partitions.size()), own_(tasks_) {
    if (peers() != nullptr) own_ = tasks_of(peers()->share_of(total), partitions);
    for (std::size_t i = 0; i < tasks_.size(); ++i) {
      tasks_[i].whole = &whole;
      tasks_[i].memory = &context.memory;
      tasks_[i].budget = &context.budget;
      tasks_[i].disk = &context.disk;
      tasks_[i].stop = &stop;
      tasks_[i].index = i;
      tasks_[i].report.partition = partitions.first + static_cast<std::int64_t>(i);
      if (peers() != nullptr) tasks_[i].report.rank = peers()->home_of(tasks_[i].partition(), total);
    }
  }

  std::size_t size() const noexcept { return tasks_.size(); }

  cluster* peers() const noexcept { return context_->peers.get(); }
  std::span<task> all() noexcept { return tasks_; }
  std::span<task> own() const noexcept { return own_; }
  bool is_own(const task& work) const noexcept {
    return peers() == nullptr || work.report.rank == peers()->rank;
  }
  const stop_signal& stop() const noexcept { return *stop_; }
  const options& settings() const noexcept { return context_->settings; }

  /// Runs `body` for every task in parallel. The first exception stops the others, and is rethrown. Each
  /// `in_a_row` neighbours run one after another, and so may share what they work with.
  STAGEFUSE_NOINLINE void run(function_ref<void(task&)> body, std::size_t in_a_row = 1) {
    const bool again = std::exchange(has_run_, true);
    is_concluded_ = false;
    for (task& each : own_) each.listener = monitor_->listener();
    monitor_->begin_pass(again ? 1 : 0, own_.size());
    const auto run_own = [&] {
      context_->tasks.run((own_.size() + in_a_row - 1) / in_a_row, [&](std::size_t row, int thread) {
        const std::span<task> rest = own_.subspan(row * in_a_row);
        for (task& work : rest.first(std::min(in_a_row, rest.size()))) {
          try {
            // Outside the attempt, so that time spent on reports is not taken for the task's.
            monitor_->task_begins(work, thread);
            attempt(work, again ? work.report.second_pass.emplace() : work.report, thread, body);
            monitor_->task_ended(work);
          } catch (...) {
            note_failure(work);
          }
        }
      });
    };
    if (peers() != nullptr)
      peers()->run_tasks(*this, run_own);
    else
      run_own();
    if (exception_) std::rethrow_exception(exception_);
  }

  /// Runs more of the first task, if there is one, on the calling thread of every rank.
  void resume(function_ref<void(task&)> body) {
    if (tasks_.empty()) return;
    is_concluded_ = false;
    attempt(tasks_.front(), tasks_.front().report, 0, body);
    if (exception_) std::rethrow_exception(exception_);
  }

  /// Hands `take` the index of each task of another rank, with what it has posted.
  void share_posts(byte_receiver take) {
    if (peers() != nullptr) peers()->share_posts(*this, take);
  }

  /// Call when the tasks have no more to do, so that every rank learns what all of them did.
  void conclude() {
    if (peers() != nullptr) peers()->share_outcomes(*this);
    is_concluded_ = true;
  }

  /// Stops the tasks, because another rank has failed.
  void halt() noexcept {
    const std::lock_guard lock(mutex_);
    is_halted_ = true;
    stop_->raise();
  }

  /// Call while no task runs.
  bool has_failed() const noexcept { return exception_ != nullptr; }

  /// Commits the accumulators of the tasks that succeeded, and fills in the report.
  STAGEFUSE_COLD void finish(stage_report& report) {
    for (const task& each : tasks_) report.tasks[each.index] = each.report;
    add_up_tasks(report);
    if (peers() != nullptr && !is_concluded_) return;  // or the ranks' totals would differ
    for (const task& each : tasks_) {
      if (each.report.state != run_state::succeeded) continue;
      for (const auto& added : each.tallies) added->commit();
    }
    for (const task& each : tasks_) {
      for (const auto& added : each.tallies) accumulator_total::of(*added).list_in(report);
    }
  }

  /// The partition whose exception is rethrown, or -1.
  STAGEFUSE_COLD std::int64_t failed_partition() const noexcept {
    for (const task& each : has_failed() && !own_.empty() ? own_ : std::span<const task>(tasks_)) {
      if (each.report.state == run_state::failed) return each.partition();
    }
    return -1;
  }

 private:
  std::span<task> tasks_of(partition_range some, partition_range listed) noexcept {
    const partition_range both{std::clamp(some.first, listed.first, listed.last),
                               std::clamp(some.last, listed.first, listed.last)};
    return all().subspan(static_cast<std::size_t>(both.first - listed.first), both.size());
  }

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
    const bool is_first = !exception_ && !is_halted_;
    work.report.state = is_first ? run_state::failed : run_state::stopped;
    if (!is_first) return;
    exception_ = std::current_exception();
    stop_->raise();
  }

  context_state* context_;
  stop_signal* stop_;
  job_monitor* monitor_;
  std::vector<task> tasks_;
  std::span<task> own_;
  bool has_run_ = false;
  bool is_concluded_ = false;
  bool is_halted_ = false;
  std::mutex mutex_;
  std::exception_ptr exception_;
};

}  // namespace stagefuse::detail
