#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include <stagefuse/platform/memory.hpp>

namespace stagefuse::detail {

/// A context's supply of bulk memory: chunks cut from huge pages, and reused from task to task.
class memory_pool {
 public:
  static constexpr std::size_t chunk_bytes = std::size_t{256} << 10;

  memory_pool() = default;
  memory_pool(const memory_pool&) = delete;
  memory_pool& operator=(const memory_pool&) = delete;
  ~memory_pool() { trim(0); }

  /// A block of `chunk_bytes` comes from the pool, and any other size from the system.
  STAGEFUSE_NOINLINE std::span<std::byte> acquire(std::size_t size) {
    if (size != chunk_bytes) return {allocate_bytes(size), size};
    const std::lock_guard lock(mutex_);
    if (free_.empty()) add_slab();
    std::byte* chunk = free_.back();
    free_.pop_back();
    return {chunk, size};
  }

  STAGEFUSE_NOINLINE void release(std::span<std::byte> block) noexcept {
    if (block.size() != chunk_bytes) return free_bytes(block.data(), block.size());
    const std::lock_guard lock(mutex_);
    free_.push_back(block.data());
  }

  /// Returns unused slabs to the system, until no more than `spare_bytes` lie idle.
  STAGEFUSE_COLD void trim(std::size_t spare_bytes) noexcept {
    const std::lock_guard lock(mutex_);
    std::size_t idle = free_.size();
    if (idle * chunk_bytes <= spare_bytes) return;
    std::make_heap(free_.begin(), free_.end(), std::less{});
    std::sort_heap(free_.begin(), free_.end(), std::less{});
    std::size_t kept = 0;
    for (std::size_t i = 0; i < free_.size();) {
      if (idle * chunk_bytes > spare_bytes && starts_free_slab(i)) {
        unmap_huge_pages(free_[i], huge_page_bytes);
        i += chunks_per_slab;
        idle -= chunks_per_slab;
        chunks_ -= chunks_per_slab;
      } else {
        free_[kept++] = free_[i++];
      }
    }
    free_.resize(kept);
  }

 private:
  static constexpr std::size_t chunks_per_slab = huge_page_bytes / chunk_bytes;

  void add_slab() {
    // Room for every chunk to come back, so that `release` cannot fail.
    if (free_.capacity() < chunks_ + chunks_per_slab) free_.reserve(2 * (chunks_ + chunks_per_slab));
    std::byte* slab = map_huge_pages(huge_page_bytes);
    chunks_ += chunks_per_slab;
    for (std::size_t i = chunks_per_slab; i-- > 0;) free_.push_back(slab + i * chunk_bytes);
  }

  bool starts_free_slab(std::size_t i) const noexcept {
    const std::size_t last = i + chunks_per_slab - 1;
    return bytes_to_alignment(free_[i], huge_page_bytes) == 0 && last < free_.size() &&
           free_[last] == free_[i] + huge_page_bytes - chunk_bytes;
  }

  std::mutex mutex_;
  std::vector<std::byte*> free_;
  std::size_t chunks_ = 0;
};

}  // namespace stagefuse::detail
