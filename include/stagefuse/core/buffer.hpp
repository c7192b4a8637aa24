#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <stagefuse/platform/memory.hpp>

namespace stagefuse::detail {

/// Moves records, or copies const ones, to raw memory, and returns their end there.
template <class T, class Element>
STAGEFUSE_INLINE T* construct_all(T* into, std::span<Element> records) {
  if constexpr (std::is_trivially_constructible_v<T, Element&&>) {
    // Much faster than the loop for a pair, whose copy is trivial though its assignment is not.
    if (!records.empty())
      std::memcpy(static_cast<void*>(into), static_cast<const void*>(records.data()), records.size_bytes());
    return into + records.size();
  } else {
    return std::uninitialized_move(records.data(), records.data() + records.size(), into);
  }
}

/// A growing array for working storage. Unlike std::vector it is contiguous for bool, never copies, leaves
/// new numbers uninitialised, and sits on huge pages when large. Its loops are spelled out because
/// the standard algorithms, instantiated for dozens of types, add noticeably to every build.
template <class T>
class buffer {
 public:
  buffer() = default;
  buffer(buffer&& other) noexcept { swap(other); }
  buffer& operator=(buffer&& other) noexcept {
    buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~buffer() {
    clear();
    if (begin_ != nullptr) free_bytes(begin_, capacity() * sizeof(T), alignof(T));
  }

  T* begin() const noexcept { return begin_; }
  T* end() const noexcept { return end_; }
  T* data() const noexcept { return begin_; }
  T& operator[](std::size_t index) const noexcept { return begin_[index]; }
  T& back() const noexcept { return *(end_ - 1); }
  std::span<T> span() const noexcept { return {begin_, end_}; }
  std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - begin_); }
  std::size_t capacity() const noexcept { return static_cast<std::size_t>(limit_ - begin_); }
  bool empty() const noexcept { return begin_ == end_; }
  bool full() const noexcept { return end_ == limit_; }

  /// The arguments must not refer to elements.
  template <class... Args>
  STAGEFUSE_INLINE T& emplace_back(Args&&... args) {
    if (full()) [[unlikely]]
      reserve(size() + 1);
    T* element = ::new (static_cast<void*>(end_)) T(std::forward<Args>(args)...);
    end_ = element + 1;
    return *element;
  }

  /// Moves the elements, or copies const ones.
  template <class Element>
  void append(std::span<Element> more) {
    reserve(size() + more.size());
    end_ = detail::construct_all(end_, more);
  }

  T pop_back() noexcept(std::is_nothrow_move_constructible_v<T>) {
    T last = std::move(back());
    (--end_)->~T();
    return last;
  }

  void clear() noexcept {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      for (T* each = begin_; each != end_; ++each) each->~T();
    }
    end_ = begin_;
  }

  void resize(std::size_t count)
    requires std::is_trivially_copyable_v<T>
  {
    if (count > capacity()) reserve(count);
    end_ = begin_ + count;
  }

  void assign(std::size_t count, T value) {
    clear();
    resize(count);
    for (T& each : *this) each = value;
  }

  STAGEFUSE_NOINLINE void reserve(std::size_t count) {
    if (count <= capacity()) return;
    count = std::max({count, 2 * capacity(), first_bytes / sizeof(T)});
    buffer larger;
    larger.begin_ = larger.end_ =
        static_cast<T*>(static_cast<void*>(allocate_bytes(count * sizeof(T), alignof(T))));
    larger.limit_ = larger.begin_ + count;
    for (T* each = begin_; each != end_; ++each, ++larger.end_)
      ::new (static_cast<void*>(larger.end_)) T(std::move(*each));
    swap(larger);
  }

  void swap(buffer& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

 private:
  static constexpr std::size_t first_bytes = 256;

  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

/// For a result that may be large, and so had better sit on huge pages too.
template <class V>
std::vector<V> vector_with_room_for(std::size_t size) {
  std::vector<V> result;
  result.reserve(size);
  if constexpr (!std::is_same_v<V, bool>) advise_huge_pages(result.data(), size * sizeof(V));
  return result;
}

/// Moves records, or copies const ones, to the end of a vector that has room for them.
template <class V, class Records>
void append_all(std::vector<V>& result, Records& records) {
  if constexpr (std::is_trivially_copy_constructible_v<V> && std::is_copy_assignable_v<V>) {
    result.insert(result.end(), records.begin(), records.end());
  } else {
    for (auto& each : records) result.push_back(std::move(each));
  }
}

/// Makes room for `more` in such a result, at least doubling it.
template <class V>
STAGEFUSE_NOINLINE void grow_for(std::vector<V>& result, std::size_t more) {
  if (result.capacity() - result.size() >= more) return;
  std::vector<V> larger = vector_with_room_for<V>(result.size() + std::max(more, result.size()));
  detail::append_all(larger, result);
  result.swap(larger);
}

/// As `emplace_back`, for such a result whose size is not known.
template <class V, class Value>
STAGEFUSE_INLINE void append_to(std::vector<V>& result, Value&& value) {
  if (result.size() == result.capacity()) [[unlikely]]
    detail::grow_for(result, 1);
  result.emplace_back(std::forward<Value>(value));
}

}  // namespace stagefuse::detail
