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

/// The high bit of each byte that is over 9.
STAGEFUSE_INLINE std::uint64_t non_digits(std::uint64_t digits) noexcept {
  return ((digits + in_each_byte(0x80 - 10)) | digits) & in_each_byte(0x80);
}

/// The first `size` bytes of `bytes`, from 1 to 8, as digits: aligned to the right, behind zeros.
STAGEFUSE_INLINE std::uint64_t aligned_digits(std::uint64_t bytes, std::size_t size) noexcept {
  return (bytes ^ in_each_byte('0')) << (8 * (8 - size));
}

/// Reads a plain decimal of 1 to 8 bytes after its sign, as most in real data are, with no branch on its
/// length. For any other text it returns false. It is one division of two exact numbers, and so is correctly
/// rounded.
template <std::floating_point T>
STAGEFUSE_INLINE bool read_short_decimal(std::uint64_t bytes, std::size_t size, bool negative, char mark,
                                         T& value) noexcept {
  std::uint64_t digits = aligned_digits(bytes, size);
  const std::uint64_t others = non_digits(digits);
  std::size_t decimals = 0;
  if (others != 0) {
    const std::uint64_t point = others >> 7;
    if ((point & (point - 1)) != 0 ||
        (digits & point * 0xff) != point * static_cast<std::uint8_t>(mark ^ '0') || size == 1)
      return false;
    digits = (digits & (point - 1)) << 8 | (digits & (0 - (point << 8)));
    decimals = static_cast<std::size_t>(std::countl_zero(point)) / 8;
  }
  value = static_cast<T>(join_digits(digits)) / divisors<T>[decimals + 8 * std::size_t{negative}];
  return true;
}

/// As above, for text of up to 8 bytes with its sign.
template <std::floating_point T>
STAGEFUSE_INLINE bool read_short_number(std::string_view text, T& value) noexcept {
  if (text.empty() || text.size() > 8) return false;
  const bool negative = text.front() == '-';
  const std::size_t size = text.size() - std::size_t{negative};
  if (size == 0) return false;
  return read_short_decimal(load_short(text.data(), text.size()).low >> (8 * unsigned{negative}), size,
                            negative, '.', value);
}

// The same for text that is followed by at least 16 bytes that may be read.

template <std::floating_point T>
STAGEFUSE_INLINE bool read_padded_number(std::string_view text, char mark, T& value) noexcept {
  const bool negative = *text.data() == '-';
  const std::size_t size = text.size() - std::size_t{negative};
  return size - 1 < 8 && read_short_decimal(load<std::uint64_t>(text.data() + std::size_t{negative}), size,
                                            negative, mark, value);
}

/// Takes up to 16 digits.
template <std::integral T>
STAGEFUSE_INLINE bool read_padded_number(std::string_view text, char, T& value) noexcept {
  const bool negative = std::is_signed_v<T> && *text.data() == '-';
  const char* const first = text.data() + std::size_t{negative};
  const std::size_t size = text.size() - std::size_t{negative};
  std::int64_t number = 0;
  if (size - 1 < 8) [[likely]] {
    const std::uint64_t digits = aligned_digits(load<std::uint64_t>(first), size);
    if (non_digits(digits) != 0) return false;
    number = join_digits(digits);
  } else {
    if (size - 1 >= 16) return false;
    const std::uint64_t high = aligned_digits(load<std::uint64_t>(first), size - 8);
    const std::uint64_t low = aligned_digits(load<std::uint64_t>(first + size - 8), 8);
    if ((non_digits(high) | non_digits(low)) != 0) return false;
    number = std::int64_t{join_digits(high)} * 100'000'000 + join_digits(low);
  }
  number = (number ^ -std::int64_t{negative}) + std::int64_t{negative};
  value = static_cast<T>(number);
  return static_cast<std::int64_t>(value) == number;
}

}  // namespace stagefuse::detail
