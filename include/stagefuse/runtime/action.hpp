#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/core/plan.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/runtime/job.hpp>

namespace stagefuse::detail {

inline const context_ptr& context_of(const node& root) {
  return root.context() ? root.context() : default_context().state();
}

/// One call of an action: a plan, and the jobs that run it. Most actions need one job. Those that need more
/// share the shuffles, which run with the first.
class action {
 public:
  template <class P>
  action(const char* name, const P& input)
      : action(name, input.source(), [&](const plan& whole) { return input.layout_in(whole); }) {}

  const layout& shape() const noexcept { return shape_; }
  partition_range all_partitions() const noexcept { return {0, shape_.partitions}; }
  const plan& whole() const noexcept { return *plan_; }
  context_state& context() const noexcept { return *context_.state; }

  /// Runs one job, whose result stage calls `body` for each of `partitions`.
  void run(partition_range partitions, function_ref<void(task&)> body) {
    run([&] { return partitions; }, body);
  }

  /// As above, choosing the partitions once the earlier stages have run.
  STAGEFUSE_NOINLINE void run(function_ref<partition_range()> choose, function_ref<void(task&)> body) {
    job current(context(), job_name());
    try {
      if (stage_run* tasks = begin(current, choose)) tasks->run(body);
      current.finish();
    } catch (...) {
      current.finish_failed();
      throw;
    }
  }

  /// Runs the stages that the result depends on, and returns the result stage's tasks, if it has any.
  STAGEFUSE_COLD stage_run* begin(job& current, function_ref<partition_range()> choose) {
    if (stop_.raised()) throw cancelled();
    current.expect_stages(1 + (parents_have_run_ ? 0 : plan_->stages().size()));
    if (!std::exchange(parents_have_run_, true)) run_parents(current);
    const partition_range partitions = choose();
    if (partitions.size() == 0) return nullptr;
    return &current.begin_stage(*plan_, stop_, shape_, stage_kind::result, partitions);
  }

  /// The last `named` that the job passes, or else the name of its result stage.
  STAGEFUSE_COLD std::string job_name() const {
    const std::string* given = given_name(shape_.operators);
    for (std::size_t i = plan_->stages().size(); given == nullptr && i-- > 0;) {
      given = given_name(plan_->stages()[i]->input.operators);
    }
    return given != nullptr ? *given : stage_name(shape_.operators);
  }

 private:
  STAGEFUSE_COLD action(const char* name, const node_ptr& root, function_ref<layout(const plan&)> layout_in)
      : context_(context_of(*root)), stop_(context().cancellations, context().settings.stop_token) {
    try {
      shape_ = layout_in(plan_.emplace(root, context_.state, context().settings));
      shape_.add_operator(name);
    } catch (...) {
      job(context(), name).finish_failed();
      throw;
    }
  }

  void run_parents(job& current) {
    for (stage* input : shape_.inputs) ++input->readers_left;
    for (const auto& each : plan_->stages()) {
      for (stage* input : each->input.inputs) ++input->readers_left;
    }
    for (const auto& each : plan_->stages()) {
      stage_run& tasks = current.begin_stage(*plan_, stop_, each->input, stage_kind::shuffle_map,
                                             {0, each->input.partitions});
      each->id = current.stage_id();
      each->run(tasks);
      for (stage* input : each->input.inputs) {
        if (--input->readers_left == 0) input->release();
      }
    }
  }

  context_lease context_;  // first, so that it ends after the plan has given its memory back
  stop_signal stop_;
  std::optional<plan> plan_;
  layout shape_;
  bool parents_have_run_ = false;
};

/// Runs a job that calls `body(cursor, task)` for each of `partitions`, and returns the results in order.
template <class P, class Body>
auto run_partitions(action& run, const P& input, partition_range partitions, const Body& body) {
  using result = std::invoke_result_t<const Body&, cursor_t<P>&, task&>;
  buffer<std::optional<result>> results;
  for (std::size_t i = 0; i < partitions.size(); ++i) results.emplace_back();
  run.run(partitions, [&](task& work) {
    cursor_t<P> records(input, work, work.partition());
    results[work.index].emplace(body(records, work));
  });
  return results;
}

/// The usual action: one job over every partition, whose results go to `gather` in partition order.
template <class P, class Body, class Gather>
void run_job(const char* name, const P& input, const Body& body, Gather gather) {
  action run(name, input);
  for (auto& result : detail::run_partitions(run, input, run.all_partitions(), body))
    gather(std::move(*result));
}

}  // namespace stagefuse::detail
