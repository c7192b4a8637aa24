#pragma once

#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/core/plan.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/runtime/job.hpp>

namespace stagefuse::detail {

/// One call of an action: a plan, and the jobs that run it. Most actions need one job. Those that need more
/// share the shuffles, which run with the first.
class action {
 public:
  template <class P>
  action(const char* name, const P& input, result_reader reader = result_reader::own_task)
      : action(name, input.source(), reader, typeid(P).name(),
               [&](const plan& whole) { return input.layout_in(whole); }) {}

  const layout& shape() const noexcept { return shape_; }
  partition_range all_partitions() const noexcept { return {0, shape_.partitions}; }
  const plan& whole() const noexcept { return *plan_; }
  context_state& context() const noexcept { return *context_.state; }
  const stop_signal& stop() const noexcept { return stop_; }
  cluster* peers() const noexcept { return context().peers.get(); }

  /// For an argument that must not differ between ranks.
  void require_same(std::uint64_t value, std::string_view what) const {
    if (peers() != nullptr) peers()->require_same(value, what);
  }

  /// Call before the first job, with the type that its tasks will post.
  template <class T>
  void expect_posts() const {
    if (!sendable<T> && peers() != nullptr) fail_unsendable(shape_.operators.back().name, "the result");
  }

  /// Runs one job, whose result stage calls `body` for each of `partitions`.
  void run(partition_range partitions, function_ref<void(task&)> body) {
    run([&] { return partitions; }, body, [](stage_run&) {});
  }

  /// As above. `receive` is given what the tasks of other ranks post.
  void run(partition_range partitions, function_ref<void(task&)> body, byte_receiver receive) {
    run([&] { return partitions; }, body, [&](stage_run& tasks) { tasks.share_posts(receive); });
  }

  /// As above, choosing the partitions once the earlier stages have run. In a cluster, `share` follows the
  /// tasks.
  STAGEFUSE_NOINLINE void run(function_ref<partition_range()> choose, function_ref<void(task&)> body,
                              function_ref<void(stage_run&)> share) {
    for (std::size_t i = stages_run_; i < plan_->stages().size(); ++i) {
      const stage& last = *plan_->stages()[i];
      if (last.ends_job)
        run_as_job(stage_name(last.input.operators), [&](job& current) { run_stages(current, i + 1, 0); });
    }
    run_as_job(job_name(), [&](job& current) {
      stage_run* const tasks = begin(current, choose);
      if (tasks == nullptr) return;
      tasks->run(body);
      if (peers() != nullptr) share(*tasks);
      tasks->conclude();
    });
  }

  /// Call at the end of a job's work.
  STAGEFUSE_COLD void synchronise_nodes() const {
    if (peers() == nullptr) return;
    for (const node* each : plan_->nodes()) each->synchronise(*plan_);
  }

  /// Runs the stages that the result depends on, and returns the result stage's tasks, if it has any.
  STAGEFUSE_COLD stage_run* begin(job& current, function_ref<partition_range()> choose) {
    run_stages(current, plan_->stages().size(), 1);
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
  STAGEFUSE_COLD action(const char* name, const node_ptr& root, result_reader reader,
                        const char* pipeline_type, function_ref<layout(const plan&)> layout_in)
      : context_(context_of(*root)), stop_(context().cancellations, context().settings.stop_token) {
    try {
      in_step(peers(), [&] {
        shape_ = layout_in(plan_.emplace(root, context_.state, context().settings, stop_, peers()));
        shape_.add_operator(name);
        plan_->keep_stages_for(shape_);
        if (peers() != nullptr) peers()->place(*plan_, shape_, reader, pipeline_type);
      });
    } catch (...) {
      job(context(), name).finish_failed();
      throw;
    }
  }

  STAGEFUSE_COLD void run_as_job(std::string name, function_ref<void(job&)> work) const {
    job current(context(), std::move(name));
    try {
      in_step(peers(), [&] {
        work(current);
        synchronise_nodes();
      });
      current.finish();
    } catch (...) {
      current.finish_failed();
      throw;
    }
  }

  /// Runs the plan's stages up to `end`, in a job that will have `more` after them.
  STAGEFUSE_COLD void run_stages(job& current, std::size_t end, std::size_t more) {
    stop_.poll();
    current.expect_stages(end - stages_run_ + more);
    while (stages_run_ < end) {
      stage& each = *plan_->stages()[stages_run_++];

      stage_run& tasks =
          current.begin_stage(*plan_, stop_, each.input, each.kind(), {0, each.input.partitions});
      each.id = current.stage_id();
      each.run(tasks);
      tasks.conclude();
      for (stage* input : each.input.inputs) {
        if (--input->readers_left == 0) input->release();
      }
      // Idle chunks are not counted, and later stages may want their memory in another form.
      context().memory.trim(static_cast<std::size_t>(context().budget.limit() / 8));
    }
  }

  context_lease context_;  // first, so that it ends after the plan has given its memory back
  stop_signal stop_;
  std::optional<plan> plan_;
  layout shape_;
  std::size_t stages_run_ = 0;
};

/// Plans an action and calls `body` with it. In a cluster, what `body` throws on one rank fails them all.
template <class P>
void perform(const char* name, const P& input, function_ref<void(action&)> body,
             result_reader reader = result_reader::own_task) {
  in_step(context_of(*input.source())->peers.get(), [&] {
    action run(name, input, reader);
    body(run);
  });
}

/// Runs a job that calls `body(task)` for each of `partitions`, and returns the results in order, on every
/// rank.
template <class Result>
buffer<std::optional<Result>> run_for_results(action& run, partition_range partitions,
                                              function_ref<Result(task&)> body) {
  run.expect_posts<Result>();
  buffer<std::optional<Result>> results;
  for (std::size_t i = 0; i < partitions.size(); ++i) results.emplace_back();
  const auto receive = [&](std::size_t index, std::span<const std::byte> bytes) {
    detail::decode_each<Result>(bytes, [&](Result&& part) { results[index].emplace(std::move(part)); });
  };
  run.run(
      partitions, [&](task& work) { detail::post(work, results[work.index].emplace(body(work))); }, receive);
  return results;
}

/// As above, calling `body(cursor, task)`.
template <class P, class Body>
auto run_partitions(action& run, const P& input, partition_range partitions, const Body& body) {
  using result = std::invoke_result_t<const Body&, cursor_t<P>&, task&>;
  return detail::run_for_results<result>(run, partitions, [&](task& work) {
    cursor_t<P> records(input, work, work.partition());
    return body(records, work);
  });
}

/// The usual action: one job over every partition, whose results go to `gather` in partition order.
template <class P, class Body, class Gather>
void run_job(const char* name, const P& input, const Body& body, Gather gather) {
  detail::perform(name, input, [&](action& run) {
    for (auto& result : detail::run_partitions(run, input, run.all_partitions(), body))
      gather(std::move(*result));
  });
}

}  // namespace stagefuse::detail
