#pragma once

// The planning and the plumbing of a wide operator, none of which depends on the record type.

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <stagefuse/core/erased.hpp>
#include <stagefuse/runtime/stage_run.hpp>
#include <stagefuse/shuffle/map_side.hpp>
#include <stagefuse/shuffle/page_store.hpp>

namespace stagefuse::detail {

inline map_output write_partition(const map_side& side, task& work, std::int64_t partition,
                                  const routing& route) {
  page_writer pages(work, route.buckets());
  side.write(work, partition, route, pages);
  return pages.finish();
}

/// Runs `side` on one partition, into a store of its own.
inline page_store store_partition(const map_side& side, task& work, std::int64_t partition,
                                  const routing& route, bool is_shuffled) {
  return {write_partition(side, work, partition, route), route.buckets(), work, is_shuffled};
}

/// A stage that leaves its output in pages.
class page_stage : public stage {
 public:
  using stage::stage;

  const page_store& output() const noexcept { return output_; }
  void release() noexcept override { output_ = {}; }

 protected:
  /// Runs the tasks, each of which scatters to `buckets`. Where tasks are many, each would leave nearly empty
  /// pages, so neighbours share a writer. That keeps their order, and only moves the bounds of pages.
  STAGEFUSE_COLD void scatter(stage_run& tasks, std::size_t buckets,
                              function_ref<void(task&, page_writer&)> write) {
    constexpr std::size_t rows_per_thread = 8;  // enough to even out their work
    const std::span<task> own = tasks.own();
    const std::size_t in_a_row = std::max<std::size_t>(
        own.size() / (rows_per_thread * static_cast<std::size_t>(tasks.settings().threads)), 1);
    buffer<std::optional<page_writer>> writers;
    while (writers.size() * in_a_row < own.size()) writers.emplace_back();
    output_ = page_store(tasks.size(), buckets, true);
    const auto write_task = [&](task& work) {
      const auto position = static_cast<std::size_t>(&work - own.data());
      std::optional<page_writer>& pages = writers[position / in_a_row];
      (pages ? *pages : pages.emplace(work, buckets)).resume(work);
      write(work, *pages);
      const bool ends_row = (position + 1) % in_a_row == 0 || position + 1 == own.size();
      output_.put(work.index, ends_row ? pages->finish() : pages->pause(), work);
      if (ends_row) pages.reset();
    };
    tasks.run(write_task, in_a_row);
  }

  /// Call once the tasks have written the output. Each rank is left with the partitions that it reads.
  void publish(stage_run& tasks, function_ref<std::int64_t(std::size_t)> partition_of_bucket) {
    if (tasks.peers() != nullptr) tasks.peers()->deliver(output_, claims, partition_of_bucket, tasks);
    output_.index();
  }

  page_store output_;
};

class shuffle_stage : public page_stage {
 public:
  shuffle_stage(layout tasks, const map_side& side, routing route)
      : page_stage(std::move(tasks)), side_(&side), route_(route) {
    is_sendable = side.is_sendable();
  }

  STAGEFUSE_COLD void run(stage_run& tasks) override {
    scatter(tasks, route_.buckets(), [&](task& work, page_writer& pages) {
      side_->write(work, work.partition(), route_, pages);
      records_ += static_cast<std::uint64_t>(pages.output().records);
    });
    publish(tasks,
            [&](std::size_t number) { return static_cast<std::int64_t>(number / route_.buckets_each); });
  }

 protected:
  std::atomic<std::uint64_t> records_ = 0;  // that this rank's tasks wrote

 private:
  const map_side* side_;
  routing route_;
};

/// A stage whose records stay in their partitions, each of which is one bucket.
class holding_stage : public page_stage {
 public:
  holding_stage(layout tasks, stage_output kind, bool can_be_sent) noexcept : page_stage(std::move(tasks)) {
    output_kind = kind;
    is_sendable = can_be_sent;
  }

  bucket records_of(std::int64_t partition) const noexcept {
    return output_[static_cast<std::size_t>(partition)];
  }

 protected:
  /// `write` gives a task's records, all in bucket 0.
  STAGEFUSE_COLD void hold(stage_run& tasks, function_ref<map_output(task&)> write) {
    output_ = page_store(tasks.size(), tasks.size(), true);
    tasks.run([&](task& work) {
      map_output written = write(work);
      for (page& each : written.pages) each.bucket = static_cast<std::uint32_t>(work.index);
      output_.put(work.index, std::move(written), work);
    });
    if (claims.empty()) return output_.index();
    publish(tasks, [](std::size_t number) { return static_cast<std::int64_t>(number); });
  }
};

/// What a wide operator asks of the shuffle.
struct exchange_request {
  origin where;
  std::optional<placement> target{};  // none: a parent's partitioner, else a hash over the most partitions
  bool whole_partitions = false;      // one bucket each, so that a partition keeps the order of the input
  bool follows_first_side = false;    // only the first side decides the default target
  bool keyed_by_record = false;       // the key is not `first`, so partitioners mean nothing before or after
  bool changes_keys = false;          // the result has no partitioner
};

/// How the sides of a wide operator reach its tasks, in one action. A side that is already in place has no
/// stage: the reading task writes that partition to buckets of its own, and all that follows is the same.
struct exchange {
  struct side {
    const map_side* writer = nullptr;
    const page_stage* shuffle = nullptr;
  };

  placement target;
  std::size_t buckets_each = 1;
  std::vector<side> sides;
};

STAGEFUSE_COLD inline placement default_target(const plan& whole, std::span<const node_ptr> sides,
                                               bool inherit) {
  placement widest{1, nullptr};
  const placement* inherited = nullptr;
  for (const node_ptr& side : sides) {
    const layout& shape = whole.layout_of(*side);
    widest.partitions = std::max(widest.partitions, shape.partitions);
    if (inherit && shape.partitioner && (inherited == nullptr || shape.partitions > inherited->partitions)) {
      inherited = &*shape.partitioner;
    }
  }
  return inherited != nullptr ? *inherited : widest;
}

/// The tasks that write `shape` to a shuffle for the operator at `where`.
STAGEFUSE_COLD inline layout ending_in_shuffle(layout shape, const origin& where, const char* reason) {
  shape.operators.push_back(where.describe(reason));
  return shape;
}

STAGEFUSE_COLD inline planned plan_exchange(plan& whole, std::span<const node_ptr> sides,
                                            const exchange_request& request) {
  const auto state = std::make_shared<exchange>();
  const placement& target = state->target =
      request.target ? *request.target
                     : default_target(whole, request.follows_first_side ? sides.first(1) : sides,
                                      !request.keyed_by_record);
  state->buckets_each = request.whole_partitions ? 1 : routing::buckets_for(target.partitions);
  const routing route{static_cast<std::size_t>(target.partitions), state->buckets_each, target.rule.get()};

  layout shape;
  shape.partitions = target.partitions;
  if (!request.keyed_by_record && !request.changes_keys) shape.partitioner = target;
  std::size_t in_place = 0;
  for (const node_ptr& each : sides) {
    exchange::side& side =
        state->sides.emplace_back(exchange::side{static_cast<const map_side*>(each.get())});
    const layout& input = whole.layout_of(*each);
    if (!request.keyed_by_record && input.partitioner == target) {
      shape.absorb(input);
      ++in_place;
      continue;
    }
    const char* reason = request.keyed_by_record ? "shuffle: records must change partitions"
                         : input.partitioner     ? "shuffle: the input has a different partitioner"
                                                 : "shuffle: the input has no partitioner";
    auto& shuffle =
        whole.add_stage<shuffle_stage>(ending_in_shuffle(input, request.where, reason), *side.writer, route);
    side.shuffle = &shuffle;
    shape.inputs.push_back(&shuffle);
  }
  shape.operators.push_back(request.where.describe(
      in_place == 0              ? ""
      : in_place == sides.size() ? "no shuffle: the input is already partitioned"
                                 : "one side is already partitioned, and stays in place"));
  return {nested(std::move(shape)), state};
}

}  // namespace stagefuse::detail
