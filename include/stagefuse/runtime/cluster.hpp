#pragma once

// What the runtime asks of the other ranks. A plain context has no `cluster`, and mpi/ has the only one.
//
// Every rank plans the same job, and runs the tasks of its own share of each stage. All of the virtual
// functions but `enrol` are collective: each rank calls them in the same order, within `in_step`, and they
// throw if another rank has failed or is doing something else.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/function_ref.hpp>
#include <stagefuse/core/plan.hpp>

namespace stagefuse::detail {

class accumulator_total;
class page_store;

/// Takes the bytes that came from one task, or from one rank.
using byte_receiver = function_ref<void(std::size_t, std::span<const std::byte>)>;

using text_receiver = function_ref<void(std::string_view)>;

/// Which task of the result stage reads a partition.
enum class result_reader : std::uint8_t { own_task, first_task };

class cluster {
 public:
  cluster(std::int64_t own_rank, std::int64_t all_ranks) noexcept : rank(own_rank), ranks(all_ranks) {}
  cluster(const cluster&) = delete;
  cluster& operator=(const cluster&) = delete;
  virtual ~cluster() = default;

  /// Each rank has an unbroken run of partitions, so the order of ranks is also that of tasks.
  std::int64_t home_of(std::int64_t partition, std::int64_t partitions) const noexcept {
    return partition * ranks / partitions;
  }
  partition_range share_of(std::int64_t partitions) const noexcept {
    return {(rank * partitions + ranks - 1) / ranks, ((rank + 1) * partitions + ranks - 1) / ranks};
  }

  /// Runs `body`. If it throws on any rank, this throws on all.
  virtual void in_step(function_ref<void()> body) = 0;

  /// Checks that all ranks have the same job and inputs, and that it can run; and finds each stage's readers.
  virtual void place(plan& whole, layout& result, result_reader reader, const char* pipeline_type) = 0;

  /// Calls `run_own`, and returns once every rank's tasks have ended. A failure anywhere stops them all.
  virtual void run_tasks(stage_run& tasks, function_ref<void()> run_own) = 0;

  /// Hands `take` what each task of the other ranks has posted, in order.
  virtual void share_posts(stage_run& tasks, byte_receiver take) = 0;

  /// Gives every rank the reports and accumulator shares of all tasks.
  virtual void share_outcomes(stage_run& tasks) = 0;

  /// Replaces the pages that this rank's tasks wrote by those of the partitions that it claims.
  virtual void deliver(page_store& pages, std::span<const claim> readers,
                       function_ref<std::int64_t(std::size_t)> partition_of_bucket, stage_run& tasks) = 0;

  /// Hands `take` the bytes of each rank, this one too, in order.
  virtual void share(std::span<const std::byte> own, byte_receiver take) = 0;

  /// Hands rank 0's `take` all that the others' `produce` sends, rank by rank and a piece at a time.
  virtual void funnel(function_ref<void(text_receiver)> produce, text_receiver take) = 0;

  /// Replaces each number by its sum over the ranks.
  virtual void add_up(std::span<std::uint64_t> numbers) = 0;

  /// Throws unless every rank gives the same `value`, which `what` names.
  virtual void require_same(std::uint64_t value, std::string_view what) = 0;

  /// Ranks know an accumulator by the order of its making. Returns its number, or -1 if it can have none.
  virtual std::int64_t enrol(std::weak_ptr<accumulator_total> accumulator) = 0;

  const std::int64_t rank;
  const std::int64_t ranks;
};

inline void in_step(cluster* peers, function_ref<void()> body) {
  if (peers != nullptr) return peers->in_step(body);
  body();
}

/// Throws if any rank has failed before it got here.
inline void wait_for_all(cluster* peers) {
  if (peers != nullptr) peers->require_same(0, {});
}

/// Whether this process does what must be done only once.
inline bool is_leader(const cluster* peers) noexcept { return peers == nullptr || peers->rank == 0; }

/// Rank 0's `text`.
inline std::string from_leader(cluster* peers, std::string text) {
  if (peers == nullptr) return text;
  std::string leaders;
  peers->share(std::as_bytes(std::span(text)), [&](std::size_t rank, std::span<const std::byte> bytes) {
    if (rank == 0)
      leaders.assign(static_cast<const char*>(static_cast<const void*>(bytes.data())), bytes.size());
  });
  return leaders;
}

}  // namespace stagefuse::detail
