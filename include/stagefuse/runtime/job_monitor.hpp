#pragma once

#include <cstddef>
#include <mutex>
#include <string>

#include <stagefuse/core/task.hpp>
#include <stagefuse/report/json.hpp>
#include <stagefuse/report/live_report.hpp>
#include <stagefuse/report/progress_bar.hpp>
#include <stagefuse/runtime/context.hpp>

namespace stagefuse::detail {

inline void add_up_tasks(stage_report& stage) noexcept {
  io_counts& total = stage;
  total = {};
  for (const task_report& each : stage.tasks) total += each;
}

/// Tells those who watch a running job how it stands: the progress bar, the user's callback and the report
/// file. With none of them, it costs a task two branches.
class job_monitor final : public heartbeat {
 public:
  job_monitor(context_state& context, job_report& report) noexcept
      : context_(&context),
        report_(&report),
        // A job inside a task would draw over the bar of the job that the user is waiting for.
        bar_(context.current_task() == nullptr ? context.bar_style : progress_style::none),
        watched_(context.bar_style != progress_style::none || context.settings.on_progress ||
                 context.report_file != nullptr) {}

  /// Call before the tasks of the job's last stage so far begin.
  void begin_pass(std::int64_t pass, std::size_t tasks) {
    if (!watched_) return;
    progress_.job = report_->id;
    progress_.job_name = report_->name;
    progress_.stage_name = report_->stages.back().name;
    progress_.stage = std::ssize(report_->stages) - 1;
    progress_.stages = report_->planned_stages;
    progress_.pass = pass;
    progress_.tasks_done = 0;
    progress_.tasks = static_cast<std::int64_t>(tasks);
    announce();
  }

  void task_begins(const task& work, int thread) {
    if (watched_) record_beginning(work, thread);
  }

  void task_ended(const task& work) {
    if (watched_) record_end(work);
  }

  /// Null unless there is a bar to keep moving.
  heartbeat* listener() noexcept { return context_->bar_style != progress_style::none ? this : nullptr; }

  STAGEFUSE_COLD void beat(double& due) override {
    constexpr double interval = 0.2;
    const double seconds = context_->now() - report_->start;
    if (seconds < due) return;
    due = seconds + interval;
    const std::lock_guard lock(mutex_);
    progress_.seconds = seconds;
    bar_.show(progress_);
  }

  /// Call once the report is final.
  STAGEFUSE_COLD void finish() noexcept {
    bar_.erase();
    if (context_->report_file != nullptr) context_->report_file->publish(*report_, slot_);
  }

 private:
  // Running tasks write to their own reports with no lock, so the job's report holds copies.
  task_report& copy_of(const task& work) noexcept { return report_->stages.back().tasks[work.index]; }

  STAGEFUSE_COLD void record_beginning(const task& work, int thread) {
    const std::lock_guard lock(mutex_);
    task_report& copy = copy_of(work);
    copy.state = run_state::running;
    time_span& span = progress_.pass == 0 ? copy : copy.second_pass.emplace();
    span = {thread, context_->now(), 0};
  }

  STAGEFUSE_COLD void record_end(const task& work) {
    const std::lock_guard lock(mutex_);
    copy_of(work) = work.report;
    if (work.report.state != run_state::succeeded) return;
    ++progress_.tasks_done;
    announce();
  }

  STAGEFUSE_COLD void announce() {
    const double now = context_->now();
    progress_.seconds = now - report_->start;
    bar_.show(progress_);
    if (context_->report_file != nullptr && progress_.seconds >= next_snapshot_) publish_snapshot(now);
    if (context_->settings.on_progress) context_->settings.on_progress(progress_);
  }

  void publish_snapshot(double now) {
    stage_report& stage = report_->stages.back();
    add_up_tasks(stage);
    stage.seconds = now - stage.start;
    report_->seconds = now - report_->start;
    const double pause = context_->report_file->publish(*report_, slot_);
    next_snapshot_ = context_->now() - report_->start + pause;
  }

  context_state* context_;
  job_report* report_;
  progress_bar bar_;
  bool watched_;
  std::mutex mutex_;
  job_progress progress_;
  live_report::slot slot_ = live_report::no_slot;
  double next_snapshot_ = 1;  // a shorter job appears only once it has ended
};

}  // namespace stagefuse::detail
