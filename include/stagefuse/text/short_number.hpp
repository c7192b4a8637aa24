#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>

#include <stagefuse/core/bytes.hpp>

namespace stagefuse::detail {

constexpr std::uint64_t in_each_byte(std::uint8_t byte) noexcept {
  return byte * std::uint64_t{0x0101010101010101};
}

/// Eight digits, one to a byte and the most significant first, as a number: by pairs, by fours, and then all.
STAGEFUSE_INLINE std::uint32_t join_digits(std::uint64_t digits) noexcept {
  digits = (digits * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
  digits = (digits * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
  return static_cast<std::uint32_t>(digits * (std::uint64_t{10'000} << 32 | 1) >> 32);
}

template <class T>
inline constexpr std::array<T, 16> divisors{1,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            -1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7};

/// Reads a plain decimal of up to 8 bytes, as most in real data are, with no branch on its length or sign.
/// For any other text it returns false. It is one division of two exact numbers, and so is correctly
/// rounded.
template <std::floating_point T>
STAGEFUSE_INLINE bool read_short_number(std::string_view text, T& value) noexcept {
  if (text.empty() || text.size() > 8) return false;
  const bool negative = text.front() == '-';
  const std::size_t size = text.size() - std::size_t{negative};
  if (size == 0) return false;
  // Aligned to the right, behind zeros.
  std::uint64_t digits = (load_short(text.data(), text.size()).low ^ in_each_byte('0')) >>
                         (8 * unsigned{negative}) << (8 * (8 - size));
  const std::uint64_t others = ((digits + in_each_byte(0x80 - 10)) | digits) & in_each_byte(0x80);
  std::size_t decimals = 0;
  if (others != 0) {
    const std::uint64_t point = others >> 7;
    if ((point & (point - 1)) != 0 || (digits & point * 0xff) != point * ('.' ^ '0') || size == 1)
      return false;
    digits = (digits & (point - 1)) << 8 | (digits & (0 - (point << 8)));
    decimals = static_cast<std::size_t>(std::countl_zero(point)) / 8;
  }
  value = static_cast<T>(join_digits(digits)) / divisors<T>[decimals + 8 * std::size_t{negative}];
  return true;
}

}  // namespace stagefuse::detail
