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
  static constexpr std::size_t chunks_between_trims = 64;  // for one who releases many

  memory_pool() = default;
  memory_pool(const memory_pool&) = delete;
  memory_pool& operator=(const memory_pool&) = delete;
  ~memory_pool() { trim(0); }

  /// A block of `chunk_bytes` comes from the pool, and any other size from the system.
  STAGEFUSE_NOINLINE std::span<std::byte> acquire(std::size_t size) {
    if (size != chunk_bytes) return {allocate_bytes(size), size};
    const std::lock_guard lock(mutex_);
    if (free_.empty()) add_slabs();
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
      std::byte* const first = free_[i];
      std::size_t run = 0;
      while ((idle - run) * chunk_bytes > spare_bytes && (unmaps_any_run || run == 0) &&
             is_free_slab(i + run, first + run * chunk_bytes))
        run += chunks_per_slab;
      if (run == 0) {
        free_[kept++] = free_[i++];
        continue;
      }
      unmap_huge_pages(first, run * chunk_bytes);
      i += run;
      idle -= run;
      chunks_ -= run;
    }
    free_.resize(kept);
  }

 private:
  static constexpr std::size_t chunks_per_slab = huge_page_bytes / chunk_bytes;

  /// Several at once, since each call of the system interrupts the other threads. Untouched, they cost
  /// nothing.
  void add_slabs() {
    constexpr std::size_t most_slabs = unmaps_any_run ? 16 : 1;
    const std::size_t added =
        std::clamp<std::size_t>(chunks_ / chunks_per_slab / 4, 1, most_slabs) * chunks_per_slab;
    // Room for every chunk to come back, so that `release` cannot fail.
    if (free_.capacity() < chunks_ + added) free_.reserve(2 * (chunks_ + added));
    std::byte* const first = map_huge_pages(added * chunk_bytes);
    chunks_ += added;
    for (std::size_t i = added; i-- > 0;) free_.push_back(first + i * chunk_bytes);
  }

  /// Whether the sorted list holds, from `i` on, a whole slab at `address`.
  bool is_free_slab(std::size_t i, const std::byte* address) const noexcept {
    const std::size_t last = i + chunks_per_slab - 1;
    return last < free_.size() && free_[i] == address && bytes_to_alignment(address, huge_page_bytes) == 0 &&
           free_[last] == address + huge_page_bytes - chunk_bytes;
  }

  std::mutex mutex_;
  std::vector<std::byte*> free_;
  std::size_t chunks_ = 0;
};

}  // namespace stagefuse::detail
