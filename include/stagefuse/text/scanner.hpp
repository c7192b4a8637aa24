#pragma once

// Delimiters are found 64 bytes at a time, as a bit mask, and then taken from it one by one.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <stagefuse/core/bits.hpp>
#include <stagefuse/core/bytes.hpp>
#include <stagefuse/platform/byte_vector.hpp>

namespace stagefuse::detail {

inline constexpr std::size_t window_bytes = 64;

/// Bit i tells whether byte i passes `test`, for the first 64 of `size` bytes. No other byte is read.
template <class Test>
STAGEFUSE_INLINE std::uint64_t matching_bytes(const char* text, std::size_t size, Test test) noexcept {
  // Loads that would pass the end slide back and overlap the others. So one branch serves a wide span of
  // sizes, and the lines of a file, which vary a little, mostly take the same one.
  if (size > 32) {
    const auto sixteen_at = [&](std::size_t offset) {
      return test(byte_vector::load(text + offset)).bits() << offset;
    };
    if (size >= window_bytes) return sixteen_at(0) | sixteen_at(16) | sixteen_at(32) | sixteen_at(48);
    return sixteen_at(0) | sixteen_at(16) | sixteen_at(std::min<std::size_t>(32, size - 16)) |
           sixteen_at(size - 16);
  }
  if (size >= 8) {
    const auto eights_at = [&](std::size_t one, std::size_t other) {
      const std::uint64_t bits =
          test(byte_vector::from_words(load<std::uint64_t>(text + one), load<std::uint64_t>(text + other)))
              .bits();
      return (bits & 0xff) << one | (bits >> 8) << other;
    };
    const std::size_t last = size - 8;
    return eights_at(0, std::min<std::size_t>(8, last)) | eights_at(std::min<std::size_t>(16, last), last);
  }
  return test(byte_vector::from_words(load_short(text, size).low, 0)).bits() & low_bits(size);
}

/// Walks the positions that `Marks` picks. It is called for each window in turn, with the text from there on.
template <class Marks>
class scanner {
 public:
  scanner() = default;
  STAGEFUSE_INLINE scanner(std::string_view text, Marks marks) noexcept
      : window_(text.data()),
        end_(text.data() + text.size()),
        marks_(marks),
        bits_(marks_(window_, text.size())) {}

  /// The next marked position, or `end()`.
  STAGEFUSE_INLINE const char* next() noexcept {
    while (bits_ == 0) {
      if (static_cast<std::size_t>(end_ - window_) <= window_bytes) return end_;
      window_ += window_bytes;
      bits_ = marks_(window_, static_cast<std::size_t>(end_ - window_));
    }
    const char* found = window_ + std::countr_zero(bits_);
    bits_ &= bits_ - 1;
    return found;
  }

  const char* end() const noexcept { return end_; }

 private:
  const char* window_ = nullptr;
  const char* end_ = nullptr;
  Marks marks_{};
  std::uint64_t bits_ = 0;
};

STAGEFUSE_INLINE std::string_view text_between(const char* first, const char* last) noexcept {
  return {first, static_cast<std::size_t>(last - first)};
}

}  // namespace stagefuse::detail
