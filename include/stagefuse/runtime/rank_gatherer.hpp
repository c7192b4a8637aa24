#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <stagefuse/core/sendable.hpp>
#include <stagefuse/runtime/record_store.hpp>
#include <stagefuse/runtime/stage_run.hpp>

namespace stagefuse::detail {

/// Gives every rank the records of all tasks, in partition order. Each round carries the next so many of that
/// order, from whichever ranks have them, so what is in flight stays small beside the result.
class ordered_rounds {
 public:
  /// `sizes` has a place for each task, and the number of records of this rank's.
  STAGEFUSE_COLD ordered_rounds(stage_run& tasks, std::span<std::uint64_t> sizes, std::size_t record_bytes)
      : peers_(tasks.peers()), round_(std::max<std::size_t>(round_bytes / record_bytes, 1)) {
    peers_->add_up(sizes);
    for (const task& each : tasks.all()) {
      total_ += sizes[each.index];
      if (each.report.rank < peers_->rank) position_ = total_;
    }
  }

  std::size_t total() const noexcept { return total_; }

  /// Takes this rank's next records. `encode(first, count, bytes)` appends some of them.
  STAGEFUSE_NOINLINE void send(task& work, std::size_t records,
                               function_ref<void(std::size_t, std::size_t, buffer<std::byte>&)> encode,
                               byte_receiver take) {
    for (std::size_t first = 0; first < records;) {
      while (position_ >= shared_ + round_) run_round(take);
      work.stop->poll();
      const std::size_t count = std::min(records - first, shared_ + round_ - position_);
      const std::int64_t before = std::ssize(outgoing_);
      encode(first, count, outgoing_);
      work.report.sent_bytes += (std::ssize(outgoing_) - before) * (peers_->ranks - 1);
      first += count;
      position_ += count;
    }
  }

  STAGEFUSE_COLD void finish(byte_receiver take) {
    while (shared_ < total_) run_round(take);
  }

 private:
  // Of objects, not counting what they point to.
  static constexpr std::size_t round_bytes = std::size_t{1} << 20;

  void run_round(byte_receiver take) {
    peers_->share(outgoing_.span(), take);
    outgoing_.clear();
    shared_ += round_;
  }

  cluster* peers_;
  std::size_t round_;  // like the next three, in records
  std::size_t total_ = 0;
  std::size_t position_ = 0;
  std::size_t shared_ = 0;
  buffer<std::byte> outgoing_;
};

/// `parts` has the records of this rank's tasks, and is left with none.
template <class T>
std::vector<T> gather_from_ranks(stage_run& tasks, std::span<std::optional<record_store<T>>> parts,
                                 context_state& context) {
  buffer<std::uint64_t> sizes;
  for (const auto& part : parts) sizes.emplace_back(part ? part->size() : 0);
  ordered_rounds rounds(tasks, sizes.span(), sizeof(T));
  std::vector<T> result = vector_with_room_for<T>(rounds.total());
  const auto take = [&](std::size_t, std::span<const std::byte> bytes) {
    detail::decode_each<T>(bytes, [&](T&& record) { result.push_back(std::move(record)); });
  };
  std::size_t blocks = 0;
  for (task& work : tasks.own()) {
    parts[work.index]->drain([&](std::span<const T> block) {
      const auto encode = [&](std::size_t first, std::size_t count, buffer<std::byte>& bytes) {
        detail::append_each_encoded<T>(bytes, block.subspan(first, count));
      };
      rounds.send(work, block.size(), encode, take);
      if (++blocks % memory_pool::chunks_between_trims == 0) context.trim_memory();
    });
  }
  rounds.finish(take);
  return result;
}

}  // namespace stagefuse::detail
