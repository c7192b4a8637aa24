#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/shuffle/key.hpp>
#include <stagefuse/shuffle/map_output.hpp>

namespace stagefuse::detail {

/// Appends one task's records to buckets. A bucket has no page until it is used, and its pages start small
/// and grow, so the unused tails stay a small share of what was written. When the context's memory is full,
/// the pages go to disk in batches.
class page_writer {
 public:
  page_writer(task& work, std::size_t buckets) : task_(&work), output_(work) {
    heads_.assign(buckets, {});
    open_pages_.assign(buckets, no_page);
  }

  /// Space for one record of `size` bytes, followed by `page_slack` bytes that may be overwritten.
  STAGEFUSE_INLINE byte_writer append(std::size_t bucket, std::size_t size) {
    head& free = heads_[bucket];
    if (size - 1 >= static_cast<std::size_t>(free.end - free.at)) [[unlikely]]
      open_page(bucket, size);
    ++output_.records;
    output_.bytes += static_cast<std::int64_t>(size);
    prefetch_ahead(free.at, 2 * cache_line_bytes);
    return {std::exchange(free.at, free.at + size), output_.boxes};
  }

  template <class K, class V, class Probe, class Value>
  STAGEFUSE_INLINE void append_pair(std::size_t bucket, const Probe& key, Value&& value) {
    byte_writer out = append(bucket, key_form<K>::size(key) + detail::encoded_size<V>(value));
    key_form<K>::write(out, key);
    out.write_as<V>(std::forward<Value>(value));
  }

  /// Copies a record from another page.
  STAGEFUSE_INLINE void append_encoded(std::size_t bucket, const std::byte* begin, const std::byte* end) {
    const auto size = static_cast<std::size_t>(end - begin);
    byte_writer out = append(bucket, size);
    // Both pages have slack, and copies of a fixed size need no call.
    if (size <= page_slack)
      out.write_bytes(begin, page_slack);
    else if (size <= 2 * page_slack)
      out.write_bytes(begin, 2 * page_slack);
    else
      out.write_bytes(begin, size);
  }

  map_output& output() noexcept { return output_; }

  /// Ends one task's share, for the next task to carry on in the same pages. The result has only its counts.
  STAGEFUSE_NOINLINE map_output pause() {
    map_output counts(*task_);
    counts.records = std::exchange(output_.records, 0);
    counts.bytes = std::exchange(output_.bytes, 0);
    return counts;
  }

  void resume(task& work) noexcept { task_ = &work; }

  STAGEFUSE_NOINLINE map_output finish() {
    close_pages();
    output_.update_charge();
    return std::move(output_);
  }

 private:
  struct head {
    std::byte* at = nullptr;
    std::byte* end = nullptr;
  };

  static constexpr std::size_t no_page = ~std::size_t{0};
  static constexpr std::size_t smallest_page = 48;
  static constexpr std::size_t largest_page = std::size_t{32} << 10;

  /// Returns the page's size.
  std::size_t close_page(std::size_t bucket) noexcept {
    if (open_pages_[bucket] == no_page) return 0;
    page& open = output_.pages[std::exchange(open_pages_[bucket], no_page)];
    open.size = static_cast<std::size_t>(heads_[bucket].at - open.data());
    closed_bytes_ += open.size;
    return open.size;
  }

  void close_pages() noexcept {
    // By page, since with thousands of partitions most buckets have none.
    for (const page& each : output_.resident_pages()) {
      close_page(each.bucket);
      heads_[each.bucket] = {};
    }
  }

  STAGEFUSE_NOINLINE void open_page(std::size_t bucket, std::size_t record_size) {
    if (record_size == 0) fail_empty_encoding();
    const std::size_t batch = task_->budget->batch_bytes();
    if (output_.memory.bytes() >= batch && must_spill(*task_)) {
      close_pages();
      output_.spill(heads_.size(), *task_);
    }
    const std::size_t previous = close_page(bucket);
    const std::size_t average = std::min(closed_bytes_, batch) / heads_.size();
    const std::size_t grown =
        std::min(std::max(previous + previous / 4, average / 4) + smallest_page, largest_page);
    const std::size_t whole_records = std::max<std::size_t>(grown / record_size, 1) * record_size;
    const std::size_t held = output_.memory.bytes();
    const std::span<std::byte> space =
        output_.memory.allocate(record_size + page_slack, whole_records + page_slack);
    output_.pages.emplace_back(page{space.data(), 0, static_cast<std::uint32_t>(bucket), false});
    open_pages_[bucket] = output_.pages.size() - 1;
    heads_[bucket] = {space.data(), space.data() + space.size() - page_slack};
    if (output_.memory.bytes() != held || output_.boxes.bytes() != 0) output_.update_charge();
  }

  task* task_;
  buffer<head> heads_;
  buffer<std::size_t> open_pages_;
  std::size_t closed_bytes_ = 0;
  map_output output_;
};

}  // namespace stagefuse::detail
