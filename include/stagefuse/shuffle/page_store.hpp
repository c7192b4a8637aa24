#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/task.hpp>
#include <stagefuse/shuffle/page_writer.hpp>

namespace stagefuse::detail {

/// A bucket's pages from every map task, in the order of the input.
struct bucket {
  std::span<const page> pages;
  bool is_shuffled = false;  // false if the reading task wrote it, which is then no shuffle traffic
  bool has_one_key = false;  // known to, so that it needs no sorting or hashing

  bool empty() const noexcept { return pages.empty(); }

  std::size_t bytes() const noexcept {
    std::size_t total = 0;
    for (const page& each : pages) total += each.size;
    return total;
  }
};

/// The outputs of a set of map tasks, indexed by bucket.
class page_store {
 public:
  page_store() = default;
  page_store(std::size_t writers, bool is_shuffled) : is_shuffled_(is_shuffled) {
    for (std::size_t i = 0; i < writers; ++i) outputs_.emplace_back();
  }

  /// Different writers may call this at once.
  STAGEFUSE_NOINLINE void put(std::size_t writer, map_output output, task& work) {
    if (is_shuffled_) {
      work.report.shuffle_write_records += output.records;
      work.report.shuffle_write_bytes += output.bytes;
    }
    outputs_[writer].emplace(std::move(output));
  }

  /// Call once every writer is done. A counting sort of the pages, which keeps their order.
  STAGEFUSE_NOINLINE void index(std::size_t buckets) {
    starts_.assign(buckets + 2, 0);
    for (const auto& output : outputs_) {
      for (const page& each : output->pages) ++starts_[each.bucket + 2];
    }
    for (std::size_t i = 1; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    pages_.resize(starts_[buckets + 1]);
    for (auto& output : outputs_) {
      for (const page& each : output->pages) pages_[starts_[each.bucket + 1]++] = each;
      output->pages = {};
    }
  }

  bucket operator[](std::size_t number) const noexcept {
    return {pages_.span().first(starts_[number + 1]).subspan(starts_[number]), is_shuffled_};
  }

  std::int64_t records_from(std::size_t writer) const noexcept { return outputs_[writer]->records; }

  /// For records that are copied on as bytes, and still refer to their boxed parts.
  void give_boxes_to(map_output& heir) {
    for (auto& output : outputs_) heir.boxes.adopt(std::move(output->boxes));
  }

 private:
  buffer<std::optional<map_output>> outputs_;
  buffer<page> pages_;
  buffer<std::size_t> starts_;
  bool is_shuffled_ = false;
};

/// Reads a bucket's records, a page at a time.
class bucket_reader {
 public:
  bucket_reader() = default;
  bucket_reader(const bucket& source, task& work) noexcept : unread_(source), task_(&work) {}

  /// Calls `take(byte_reader&)`, which must read exactly one record, until it returns false or none is left.
  /// Returns whether any may be left.
  template <class Take>
  STAGEFUSE_INLINE bool read_while(Take take) {
    bool wants_more = true;
    while (wants_more && (at_ != end_ || next_page())) {
      byte_reader in(at_);
      const std::byte* const end = end_;
      std::int64_t count = 0;
      for (; wants_more && in.position() != end; ++count) {
        prefetch_ahead(in.position(), 1024);
        wants_more = take(in);
      }
      at_ = in.position();
      if (unread_.is_shuffled) task_->report.shuffle_read_records += count;
    }
    return !wants_more;
  }

  template <class Take>
  STAGEFUSE_INLINE void read_all(Take take) {
    read_while([&](byte_reader& in) {
      take(in);
      return true;
    });
  }

 private:
  STAGEFUSE_NOINLINE bool next_page() {
    if (unread_.empty()) return false;
    task_->poll();
    const page& current = unread_.pages.front();
    unread_.pages = unread_.pages.subspan(1);
    at_ = current.data;
    end_ = at_ + current.size;
    if (unread_.is_shuffled) task_->report.shuffle_read_bytes += static_cast<std::int64_t>(current.size);
    // Pages are scattered, and the processor's own prefetching takes a while to notice each.
    if (!unread_.empty()) {
      const page& following = unread_.pages.front();
      for (std::size_t at = 0; at < std::min(following.size, 16 * cache_line_bytes); at += cache_line_bytes) {
        prefetch(following.data + at);
      }
    }
    return true;
  }

  bucket unread_;
  task* task_ = nullptr;
  const std::byte* at_ = nullptr;
  const std::byte* end_ = nullptr;
};

}  // namespace stagefuse::detail
