#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <stagefuse/core/serialize.hpp>
#include <stagefuse/core/task.hpp>
#include <stagefuse/runtime/memory_budget.hpp>
#include <stagefuse/shuffle/key.hpp>
#include <stagefuse/shuffle/page.hpp>

namespace stagefuse::detail {

/// Whether a bucket is too large to hold and index at once. The bound is a constant, not the memory limit, so
/// that the order of a result is the same under any limit.
inline bool is_oversized(const bucket& records, const task& work) noexcept {
  return records.bytes() > static_cast<std::size_t>(work.whole->settings().tuning.bucket_bytes);
}

/// Reads a bucket's records, a page at a time. What a record points to is valid until the next is read.
class bucket_reader {
 public:
  explicit bucket_reader(task& work, const bucket& source = {}) noexcept : task_(&work), unread_(source) {}

  void open(const bucket& source) noexcept {
    unread_ = source;
    at_ = end_ = nullptr;
  }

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
        prefetch_ahead(in.position(), lookahead);
        wants_more = take(in);
      }
      at_ = in.position();
      if (unread_.is_shuffled) task_->report.shuffle_read_records += count;
    }
    return !wants_more;
  }

  template <class Take>
  STAGEFUSE_INLINE void read_all(Take take) {
    read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      take(in);
      return true;
    });
  }

 private:
  static constexpr std::size_t lookahead = 1024;
  static constexpr std::size_t pages_ahead = 6;

  STAGEFUSE_NOINLINE bool next_page() {
    if (unread_.empty()) return false;
    task_->poll();
    const page& current = unread_.pages.front();
    unread_.pages = unread_.pages.subspan(1);
    if (current.on_disk) {
      fetched_.clear();
      fetched_.resize(current.size + page_slack);
      current.copy_to(fetched_.data());
    }
    at_ = current.on_disk ? fetched_.data() : current.data();
    end_ = at_ + current.size;
    if (unread_.is_shuffled) task_->report.shuffle_read_bytes += static_cast<std::int64_t>(current.size);
    // With thousands of partitions a page holds a record or two, and the next one is too near to fetch in
    // time.
    if (unread_.pages.size() > pages_ahead) prefetch(unread_.pages[pages_ahead].where);
    if (!unread_.empty() && !unread_.pages.front().on_disk) {
      const page& following = unread_.pages.front();
      for (std::size_t at = 0; at < std::min(following.size, lookahead); at += cache_line_bytes)
        prefetch(following.data() + at);
    }
    return true;
  }

  task* task_;
  bucket unread_;
  const std::byte* at_ = nullptr;
  const std::byte* end_ = nullptr;
  buffer<std::byte> fetched_;
};

/// Brings a whole bucket into memory, for those who keep pointers to its records.
class bucket_holder {
 public:
  /// The result is valid until the next call.
  STAGEFUSE_NOINLINE bucket hold(const bucket& source, task& work) {
    if (std::none_of(source.pages.begin(), source.pages.end(), [](const page& each) { return each.on_disk; }))
      return source;
    // Ordinary buckets are within the task's own allowance.
    const bool is_unusual = source.pages.size() > 1 && is_oversized(source, work);
    charge_.emplace(*work.budget)
        .set_pinned(is_unusual ? source.bytes() : 0, "a set of keys that no hash or order tells apart",
                    "mend the key's hash or order");
    bytes_.clear();
    bytes_.resize(source.bytes() + page_slack);
    pages_.clear();
    std::byte* at = bytes_.data();
    for (const page& each : source.pages) {
      work.poll();
      each.copy_to(at);
      pages_.emplace_back(page{std::exchange(at, at + each.size), each.size, 0, false});
    }
    return {pages_.span(), source.is_shuffled, source.has_one_key};
  }

 private:
  std::optional<memory_charge> charge_;
  buffer<std::byte> bytes_;
  buffer<page> pages_;
};

}  // namespace stagefuse::detail
