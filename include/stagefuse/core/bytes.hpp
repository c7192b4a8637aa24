#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse::detail {

template <class T>
STAGEFUSE_INLINE T load(const void* from) noexcept {
  if constexpr (std::is_trivially_default_constructible_v<T> && std::is_copy_assignable_v<T>) {
    T value;
    std::memcpy(&value, from, sizeof(T));
    return value;
  } else {
    return std::bit_cast<T>(load<std::array<std::byte, sizeof(T)>>(from));
  }
}

struct two_words {
  std::uint64_t low;
  std::uint64_t high;
};

inline constexpr std::size_t longest_short_text = 15;

/// Up to 15 bytes, padded with zeros. It reads no byte outside them, and does not branch on their number,
/// which a processor cannot predict: a load that does not fit is pointed at zeros instead.
STAGEFUSE_INLINE two_words load_short(const char* text, std::size_t size) noexcept {
  static constexpr std::array<char, 32> zeros{};
  const char* const nothing = zeros.data() + 8;
  const char* const if_eight = branchless(size >= 8, text, nothing);
  const char* const if_four = branchless(size >= 4, text, nothing);
  const char* const if_one = size >= 1 ? text : nothing;
  const auto byte_at = [&](std::size_t at) {
    return std::uint64_t{load<std::uint8_t>(if_one + at)} << (8 * at);
  };

  // The loads overlap, and overlapping bytes agree, so they can simply be or-ed together.
  const std::size_t head = std::min<std::size_t>(size, 8);
  const std::uint64_t low = byte_at(0) | byte_at(head / 2) | byte_at(head - (head != 0 ? 1 : 0)) |
                            load<std::uint32_t>(if_four) |
                            std::uint64_t{load<std::uint32_t>(if_four + head - 4)} << (8 * (head - 4) & 63);
  return {low, load<std::uint64_t>(if_eight + size - 8) >> 8 >> (8 * (15 - size) & 63)};
}

}  // namespace stagefuse::detail
