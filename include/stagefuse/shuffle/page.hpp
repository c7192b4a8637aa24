#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/runtime/checked_file.hpp>

namespace stagefuse::detail {

struct disk_address {
  const checked_file* file;
  std::int64_t offset;
  std::uint64_t checksum;
};

/// Whole encoded records of one bucket, in order of arrival, in memory or on disk.
struct page {
  const void* where;  // the bytes, or else a disk_address
  std::size_t size;
  std::uint32_t bucket;
  bool on_disk;

  const std::byte* data() const noexcept { return static_cast<const std::byte*>(where); }

  void copy_to(std::byte* into) const {
    if (on_disk) {
      const auto* address = static_cast<const disk_address*>(where);
      address->file->read(address->offset, {into, size}, address->checksum);
    } else {
      std::copy_n(data(), size, into);
    }
  }
};

/// Pages in the order of their buckets, and within a bucket in the order given.
class page_index {
 public:
  STAGEFUSE_NOINLINE void build(std::span<const std::span<page>> lists, std::size_t buckets) {
    starts_.assign(buckets + 2, 0);
    for (const std::span<page> list : lists) {
      for (const page& each : list) ++starts_[each.bucket + 2];
    }
    for (std::size_t i = 1; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    pages_.resize(starts_[buckets + 1]);
    for (const std::span<page> list : lists) {
      for (const page& each : list) pages_[starts_[each.bucket + 1]++] = each;
    }
  }

  std::span<const page> all() const noexcept { return pages_.span(); }
  std::span<const page> of(std::size_t bucket) const noexcept {
    return all().first(starts_[bucket + 1]).subspan(starts_[bucket]);
  }

 private:
  buffer<page> pages_;
  buffer<std::size_t> starts_;
};

/// A bucket's pages from every map task, in the order of the input.
struct bucket {
  std::span<const page> pages;
  bool is_shuffled = false;  // false if reading it is no shuffle traffic, as when the reader wrote it
  bool has_one_key = false;  // is known to, so that it needs no sorting or hashing

  bool empty() const noexcept { return pages.empty(); }

  std::size_t bytes() const noexcept {
    std::size_t total = 0;
    for (const page& each : pages) total += each.size;
    return total;
  }

  /// For a reading that is not the one to count in reports.
  bucket uncounted() const noexcept { return {pages, false, has_one_key}; }
};

}  // namespace stagefuse::detail
