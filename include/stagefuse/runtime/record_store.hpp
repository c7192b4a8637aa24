#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/runtime/arena.hpp>

namespace stagefuse::detail {

/// A partition's records as objects, appended in blocks that never move.
template <class T>
class record_store {
 public:
  explicit record_store(memory_pool& pool) noexcept : memory_(pool) {}
  record_store(record_store&& other) noexcept
      : memory_(std::move(other.memory_)),
        blocks_(std::move(other.blocks_)),
        end_(std::exchange(other.end_, nullptr)),
        limit_(std::exchange(other.limit_, nullptr)) {}
  record_store& operator=(record_store&&) = delete;
  ~record_store() {
    for (std::size_t i = 0; i < blocks(); ++i) std::ranges::destroy(block(i));
  }

  template <class Value>
  STAGEFUSE_INLINE T& push_back(Value&& value) {
    if (end_ == limit_) [[unlikely]]
      add_block();
    T* const added = ::new (static_cast<void*>(end_)) T(std::forward<Value>(value));
    end_ = added + 1;
    return *added;
  }

  /// Moves the records, or copies const ones.
  template <class Element>
  void append(std::span<Element> records) {
    while (!records.empty()) {
      if (end_ == limit_) add_block();
      const std::size_t count = std::min(records.size(), static_cast<std::size_t>(limit_ - end_));
      end_ = detail::construct_all(end_, records.first(count));
      records = records.subspan(count);
    }
  }

  std::size_t bytes() const noexcept { return memory_.bytes(); }
  std::size_t blocks() const noexcept { return blocks_.size(); }

  std::span<T> block(std::size_t index) const noexcept {
    return index + 1 < blocks() ? blocks_[index] : std::span<T>(blocks_[index].data(), end_);
  }

  std::size_t size() const noexcept {
    std::size_t count = 0;
    for (std::size_t i = 0; i < blocks(); ++i) count += block(i).size();
    return count;
  }

  /// Hands over each block in turn, and destroys its records while they are still in the cache. Its memory is
  /// free for others at once.
  template <class Take>
  void drain(Take take) {
    for (std::size_t i = 0; i < blocks(); ++i) {
      take(block(i));
      std::ranges::destroy(block(i));
      blocks_[i] = blocks_[i].first(0);
      if (i + 1 < blocks())
        memory_.release_before(
            static_cast<const std::byte*>(static_cast<const void*>(blocks_[i + 1].data())));
    }
    is_refilled_ = true;
    blocks_.clear();
    memory_.clear();
    end_ = limit_ = nullptr;
  }

 private:
  STAGEFUSE_NOINLINE void add_block() {
    const std::size_t least = std::max(sizeof(T) + alignof(T), is_refilled_ ? memory_pool::chunk_bytes : 0);
    std::span<std::byte> space = memory_.allocate(least, std::max(least, memory_pool::chunk_bytes));
    space = space.subspan(bytes_to_alignment(space.data(), alignof(T)));
    const std::span<T> added =
        blocks_.emplace_back(static_cast<T*>(static_cast<void*>(space.data())), space.size() / sizeof(T));
    end_ = added.data();
    limit_ = end_ + added.size();
  }

  arena memory_;
  buffer<std::span<T>> blocks_;
  T* end_ = nullptr;
  T* limit_ = nullptr;
  bool is_refilled_ = false;  // so it need not start small again
};

}  // namespace stagefuse::detail
