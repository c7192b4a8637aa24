#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/footprint.hpp>

namespace stagefuse::detail {

/// Records on their way across an erased boundary. It takes any number, but has room only for as many as stay
/// in the first-level cache, and for fewer if they hold much on the heap.
template <class T>
class record_block {
 public:
  static constexpr std::size_t most_heap_bytes = std::size_t{256} << 10;

  template <class... Args>
  STAGEFUSE_INLINE void emplace_back(Args&&... args) {
    [[maybe_unused]] const T& added = records_.emplace_back(std::forward<Args>(args)...);
    if constexpr (may_own_heap<T>) heap_bytes_ += detail::heap_bytes(added);
  }

  template <class Element>
  void append(std::span<Element> more) {
    records_.append(more);
    if constexpr (may_own_heap<T>) {
      for (const T& added : span().last(more.size())) heap_bytes_ += detail::heap_bytes(added);
    }
  }

  STAGEFUSE_INLINE bool has_room() const noexcept {
    constexpr std::size_t most_records = std::clamp<std::size_t>(8192 / sizeof(T), 1, 512);
    return records_.size() < most_records && (!may_own_heap<T> || heap_bytes_ < most_heap_bytes);
  }

  std::span<T> span() const noexcept { return records_.span(); }
  std::size_t size() const noexcept { return records_.size(); }
  bool empty() const noexcept { return records_.empty(); }
  std::size_t bytes() const noexcept { return size() * sizeof(T) + heap_bytes_; }

  void clear() noexcept {
    records_.clear();
    heap_bytes_ = 0;
  }

 private:
  buffer<T> records_;
  std::size_t heap_bytes_ = 0;
};

}  // namespace stagefuse::detail
