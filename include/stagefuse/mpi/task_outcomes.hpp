#pragma once

// What a task did, as bytes: its report, and its share of each accumulator.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <utility>

#include <stagefuse/core/sendable.hpp>
#include <stagefuse/runtime/stage_run.hpp>

namespace stagefuse::detail {

/// Appends bytes that belong to something with a number, in a form that `for_each_entry` reads.
inline void append_entry(buffer<std::byte>& bytes, std::size_t number, std::span<const std::byte> contents) {
  append_encoded(bytes, std::pair{number, contents.size()});
  bytes.append(contents);
}

inline void for_each_entry(std::span<const std::byte> bytes, byte_receiver take) {
  for (byte_reader in(bytes.data()); in.position() != bytes.data() + bytes.size();) {
    const auto [number, size] = in.read<std::pair<std::size_t, std::size_t>>();
    take(number, {in.read_bytes(size), size});
  }
}

class task_outcomes {
 public:
  explicit task_outcomes(const cluster& peers) noexcept : peers_(&peers) {}

  std::uint64_t accumulators_made() const noexcept { return made_; }

  std::int64_t enrol(std::weak_ptr<accumulator_total> accumulator) {
    // Sweeping at powers of two costs a constant for each, and keeps a loop that makes many flat.
    if (std::has_single_bit(accumulators_.size()))
      std::erase_if(accumulators_, [](const auto& each) { return each.second.expired(); });
    accumulators_.emplace(made_, std::move(accumulator));
    return static_cast<std::int64_t>(made_++);
  }

  buffer<std::byte> write(const task& work) const {
    buffer<std::byte> bytes;
    bytes.append(std::as_bytes(std::span(&work.report, 1)));
    for (const auto& added : work.tallies) {
      const accumulator_total& owner = accumulator_total::of(*added);
      if (owner.known_to != peers_ || owner.number < 0) {
        fail(
            {"accumulator: the other ranks do not know this one; make it with the job's context, outside any "
             "task, on the thread that runs the actions"});
      }
      buffer<std::byte> share;
      owner.write_share(*added, share);
      append_entry(bytes, static_cast<std::size_t>(owner.number), share.span());
    }
    return bytes;
  }

  void read(std::span<const std::byte> bytes, task& work) const {
    work.report = load<task_report>(bytes.data());
    work.tallies.clear();
    for_each_entry(bytes.subspan(sizeof work.report),
                   [&](std::size_t number, std::span<const std::byte> share) {
                     const auto found = accumulators_.find(number);
                     if (found == accumulators_.end()) return;  // nobody here can ask for its total any more
                     if (const auto owner = found->second.lock()) owner->read_share(share, work);
                   });
  }

 private:
  const cluster* peers_;
  std::map<std::size_t, std::weak_ptr<accumulator_total>> accumulators_;
  std::size_t made_ = 0;
};

}  // namespace stagefuse::detail
