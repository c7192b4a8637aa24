#pragma once

#include <exception>
#include <optional>
#include <string>
#include <utility>

#include <stagefuse/core/plan.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/runtime/stage_run.hpp>

namespace stagefuse::detail {

/// The text of the last `named`, or else the operators.
STAGEFUSE_COLD inline std::string stage_name(const layout& shape) {
  constexpr std::size_t longest = 200;
  std::string name;
  for (const operator_report& each : shape.operators) {
    if (name.size() < longest) (name += name.empty() ? "" : " | ") += each.name;
  }
  for (const operator_report& each : shape.operators) {
    if (each.name == "named") name = each.detail;
  }
  return name;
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
  job(context_state& context, std::string name) : context_(&context) {
    report_.id = context.jobs_started++;
    report_.name = std::move(name);
    report_.start = context.now();
  }

  /// Ends the stage before, if any, and makes the tasks of the next.
  STAGEFUSE_COLD stage_run& begin_stage(const plan& whole, stop_signal& stop, const layout& shape,
                                        stage_kind kind, partition_range partitions) {
    end_stage();
    stage_report& report = report_.stages.emplace_back();
    report.id = context_->stages_started++;
    report.name = stage_name(shape);
    report.kind = kind;
    report.operators = shape.operators;
    for (const stage* input : shape.inputs) report.parents.push_back(input->id);
    report.start = context_->now();
    return running_.emplace(*context_, whole, stop, partitions);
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
  std::optional<stage_run> running_;
};

}  // namespace stagefuse::detail
