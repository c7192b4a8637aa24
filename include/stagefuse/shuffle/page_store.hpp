#pragma once

#include <cstddef>
#include <memory>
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

  STAGEFUSE_NOINLINE page_store(std::size_t writers, bool is_shuffled) : is_shuffled_(is_shuffled) {
    for (std::size_t i = 0; i < writers; ++i) outputs_.emplace_back();
  }

  /// One task's own output, indexed at once.
  STAGEFUSE_NOINLINE page_store(map_output output, std::size_t buckets, task& work, bool is_shuffled = false)
      : page_store(1, is_shuffled) {
    put(0, std::move(output), work);
    index(buckets);
  }

  /// Different writers may call this at once.
  STAGEFUSE_NOINLINE void put(std::size_t writer, map_output output, task& work) {
    if (is_shuffled_) {
      work.report.shuffle_write_records += output.records;
      work.report.shuffle_write_bytes += output.bytes;
    }
    outputs_[writer] = std::make_unique<map_output>(std::move(output));
  }

  /// Call once every writer is done.
  STAGEFUSE_NOINLINE void index(std::size_t buckets) {
    buffer<std::span<page>> lists;
    for (const auto& output : outputs_) lists.emplace_back(output->pages.span());
    index_.build(lists.span(), buckets);
    for (const auto& output : outputs_) output->pages = {};
  }

  bucket operator[](std::size_t number) const noexcept { return {index_.of(number), is_shuffled_}; }

  std::int64_t records_from(std::size_t writer) const noexcept { return outputs_[writer]->records; }

  /// For records that are copied on as bytes, and still refer to their boxed parts.
  void give_boxes_to(map_output& heir) {
    for (const auto& output : outputs_) heir.boxes.adopt(std::move(output->boxes));
    outputs_.clear();
    heir.update_charge();
  }

 private:
  buffer<std::unique_ptr<map_output>> outputs_;
  page_index index_;
  bool is_shuffled_ = false;
};

}  // namespace stagefuse::detail
