#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/shuffle/map_output.hpp>

namespace stagefuse::detail {

/// The outputs of a set of map tasks, indexed by bucket.
class page_store {
 public:
  page_store() = default;
  STAGEFUSE_NOINLINE page_store(page_store&&) noexcept = default;
  STAGEFUSE_NOINLINE page_store& operator=(page_store&&) noexcept = default;
  STAGEFUSE_NOINLINE ~page_store() = default;

  STAGEFUSE_NOINLINE page_store(std::size_t writers, std::size_t buckets, bool is_shuffled)
      : buckets_(buckets), is_shuffled_(is_shuffled), mutex_(std::make_unique<std::mutex>()) {
    for (std::size_t i = 0; i < writers; ++i) outputs_.emplace_back();
    states_.assign(writers, state::unwritten);
  }

  /// One task's own output, indexed at once.
  STAGEFUSE_NOINLINE page_store(map_output output, std::size_t buckets, task& work, bool is_shuffled = false)
      : page_store(1, buckets, is_shuffled) {
    put(0, std::move(output), work);
    index();
  }

  /// Different writers may call this at once. If memory is full, the output goes to disk, now or with its
  /// neighbours.
  STAGEFUSE_NOINLINE void put(std::size_t writer, map_output output, task& work) {
    if (is_shuffled_) {
      work.report.shuffle_write_records += output.records;
      work.report.shuffle_write_bytes += output.bytes;
    }
    outputs_[writer] = std::make_unique<map_output>(std::move(output));
    const bool spills = must_spill(work);
    if (spills && outputs_[writer]->has_spilled()) outputs_[writer]->spill(buckets_, work);
    std::unique_lock lock(*mutex_);
    states_[writer] = outputs_[writer]->has_spilled() ? state::spilled : state::resident;
    if (!spills) return;
    if (states_[writer] == state::resident) return spill_run_around(writer, lock, work);
    // The runs on either side can now grow no further this way.
    if (is_resident(writer - 1)) spill_run_around(writer - 1, lock, work);
    if (is_resident(writer + 1)) spill_run_around(writer + 1, lock, work);
  }

  /// For sending them on, in place of `index`. Those of other ranks' writers are null.
  buffer<std::unique_ptr<map_output>> take_outputs() noexcept { return std::move(outputs_); }

  std::size_t buckets() const noexcept { return buckets_; }

  /// The bytes of each bucket. Call before `index`.
  STAGEFUSE_COLD buffer<std::uint64_t> bucket_sizes() const {
    buffer<std::uint64_t> sizes;
    sizes.assign(buckets_, 0);
    for (const auto& output : outputs_) {
      for (const page& each : pages_of(output)) sizes[each.bucket] += each.size;
    }
    return sizes;
  }

  /// Call once every writer is done.
  STAGEFUSE_NOINLINE void index() {
    buffer<std::span<page>> lists;
    for (const auto& output : outputs_) lists.emplace_back(pages_of(output));
    index_.build(lists.span(), buckets_);
    for (const auto& output : outputs_) {
      if (output) output->pages = {};
    }
  }

  bucket operator[](std::size_t number) const noexcept { return {index_.of(number), is_shuffled_}; }

  /// For records that are copied on as bytes, and still refer to their boxed parts.
  void give_boxes_to(map_output& heir) {
    for (const auto& output : outputs_) heir.boxes.adopt(std::move(output->boxes));
    outputs_.clear();
    heir.update_charge();
  }

 private:
  enum class state : std::uint8_t { unwritten, resident, spilled };

  static std::span<page> pages_of(const std::unique_ptr<map_output>& output) noexcept {
    return output ? output->pages.span() : std::span<page>();
  }

  bool is_in(state wanted, std::size_t writer) const noexcept {
    return writer < states_.size() && states_[writer] == wanted;
  }
  bool is_resident(std::size_t writer) const noexcept { return is_in(state::resident, writer); }

  /// Each page on disk leaves an entry in memory, so thousands of small outputs must not go there one by one.
  /// A run of neighbours goes as one, which keeps the order, once it makes a batch or can grow no more.
  STAGEFUSE_COLD void spill_run_around(std::size_t writer, std::unique_lock<std::mutex>& lock, task& work) {
    const std::size_t batch = work.budget->batch_bytes();
    std::size_t first = writer;
    std::size_t last = writer;
    std::size_t bytes = 0;
    while (is_resident(last)) bytes += outputs_[last++]->resident_bytes();
    for (std::size_t before = 0; before < batch && is_resident(first - 1);) {
      before += outputs_[--first]->resident_bytes();
      bytes += outputs_[first]->resident_bytes();
    }
    if (bytes < batch && (is_in(state::unwritten, first - 1) || is_in(state::unwritten, last))) return;
    for (std::size_t i = first; i < last; ++i) states_[i] = state::spilled;
    lock.unlock();
    outputs_[first]->spill_with(outputs_.span().first(last).subspan(first + 1), buckets_, work);
    lock.lock();
  }

  std::size_t buckets_ = 0;
  bool is_shuffled_ = false;
  buffer<std::unique_ptr<map_output>> outputs_;
  page_index index_;
  std::unique_ptr<std::mutex> mutex_;  // over the states
  buffer<state> states_;
};

}  // namespace stagefuse::detail
