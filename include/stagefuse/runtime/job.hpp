#pragma once

#include <exception>
#include <optional>
#include <string>
#include <utility>

#include <stagefuse/core/plan.hpp>
#include <stagefuse/report/names.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/runtime/job_monitor.hpp>
#include <stagefuse/runtime/stage_run.hpp>

namespace stagefuse::detail {

/// A stage's report, before it has tasks.
STAGEFUSE_COLD inline void describe_stage(stage_report& report, std::int64_t id, stage_kind kind,
                                          const layout& shape) {
  report.id = id;
  report.name = stage_name(shape.operators);
  report.kind = kind;
  report.partitions = shape.partitions;
  report.operators = shape.operators;
  for (const stage* input : shape.inputs) report.parents.push_back(input->id);
}

STAGEFUSE_COLD inline std::string current_exception_message() {
  try {
    throw;
  } catch (const std::exception& thrown) {
    return thrown.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

/// Keeps the report of one job as its stages run, and files it in the context's history at the end.
class job {
 public:
  STAGEFUSE_COLD job(context_state& context, std::string name)
      : context_(&context), monitor_(context, report_) {
    report_.id = context.jobs_started++;
    report_.name = std::move(name);
    report_.start = context.now();
    report_.context = context.id;
    report_.threads = context.usable_threads;
    if (context.peers) report_.ranks = context.peers->ranks;
  }

  void expect_stages(std::size_t count) noexcept {
    report_.planned_stages = static_cast<std::int64_t>(count);
  }

  /// Ends the stage before, if any, and makes the tasks of the next.
  STAGEFUSE_COLD stage_run& begin_stage(const plan& whole, stop_signal& stop, const layout& shape,
                                        stage_kind kind, partition_range partitions) {
    end_stage();
    stage_report& report = report_.stages.emplace_back();
    describe_stage(report, context_->stages_started++, kind, shape);
    report.tasks = std::vector<task_report>(partitions.size());
    for (std::size_t i = 0; i < partitions.size(); ++i) {
      report.tasks[i].partition = partitions.first + static_cast<std::int64_t>(i);
    }
    report.start = context_->now();
    return running_.emplace(*context_, whole, stop, partitions, shape.partitions, monitor_);
  }

  std::int64_t stage_id() const noexcept { return report_.stages.back().id; }

  /// Call while handling the exception.
  STAGEFUSE_COLD void finish_failed() {
    report_.failure = failure_report{current_exception_message(), running_ ? stage_id() : -1,
                                     running_ ? running_->failed_partition() : -1};
    finish();
  }

  STAGEFUSE_COLD void finish() {
    end_stage();
    report_.seconds = context_->now() - report_.start;
    report_.state = report_.failure ? run_state::failed : run_state::succeeded;
    if (!report_.failure) expect_stages(report_.stages.size());
    monitor_.finish();
    context_->history.add(std::move(report_));
  }

 private:
  void end_stage() {
    if (!running_) return;
    stage_report& report = report_.stages.back();
    report.seconds = context_->now() - report.start;
    try {
      running_->finish(report);
    } catch (...) {
      running_.reset();
      throw;
    }
    running_.reset();
  }

  context_state* context_;
  job_report report_;
  job_monitor monitor_;
  std::optional<stage_run> running_;
};

}  // namespace stagefuse::detail
