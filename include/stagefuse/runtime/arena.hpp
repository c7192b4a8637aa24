#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/runtime/memory_pool.hpp>

namespace stagefuse::detail {

/// Memory that one task takes piece by piece and gives back all at once. It starts small, since most
/// partitions of a small job hold almost nothing.
class arena {
 public:
  explicit arena(memory_pool& pool) noexcept : pool_(&pool) {}
  arena(arena&& other) noexcept
      : pool_(other.pool_),
        blocks_(std::move(other.blocks_)),
        released_(std::exchange(other.released_, 0)),
        unused_(std::exchange(other.unused_, {})),
        bytes_(std::exchange(other.bytes_, 0)) {}
  arena& operator=(arena&&) = delete;
  ~arena() { clear(); }

  /// At least `least` bytes, and up to `most` if the current block has them.
  STAGEFUSE_INLINE std::span<std::byte> allocate(std::size_t least, std::size_t most) {
    if (unused_.size() < least) [[unlikely]]
      add_block(least);
    const std::span<std::byte> piece = unused_.first(std::min(unused_.size(), most));
    unused_ = unused_.subspan(piece.size());
    return piece;
  }

  /// Bytes taken from the pool.
  std::size_t bytes() const noexcept { return bytes_; }

  /// Gives back the blocks before the one that holds `piece`. Nothing may be allocated afterwards.
  void release_before(const std::byte* piece) noexcept {
    for (; !holds(blocks_[released_], piece); ++released_) {
      bytes_ -= blocks_[released_].size();
      pool_->release(blocks_[released_]);
    }
  }

  STAGEFUSE_NOINLINE void clear() noexcept {
    for (const std::span<std::byte> block : blocks_.span().subspan(std::exchange(released_, 0)))
      pool_->release(block);
    blocks_.clear();
    unused_ = {};
    bytes_ = 0;
  }

 private:
  static bool holds(std::span<const std::byte> block, const std::byte* piece) noexcept {
    return std::less_equal{}(block.data(), piece) && std::less{}(piece, block.data() + block.size());
  }

  STAGEFUSE_NOINLINE void add_block(std::size_t least) {
    constexpr std::size_t first_block = 1024;
    constexpr std::size_t largest_small_block = memory_pool::chunk_bytes / 4;
    const std::size_t grown = std::max({least, first_block, 2 * bytes_});
    blocks_.reserve(blocks_.size() + 1);
    unused_ = blocks_.emplace_back(
        pool_->acquire(grown <= largest_small_block ? grown : std::max(least, memory_pool::chunk_bytes)));
    bytes_ += unused_.size();
  }

  memory_pool* pool_;
  buffer<std::span<std::byte>> blocks_;
  std::size_t released_ = 0;  // of those
  std::span<std::byte> unused_;
  std::size_t bytes_ = 0;
};

}  // namespace stagefuse::detail
