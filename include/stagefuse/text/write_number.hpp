#pragma once

// Numbers as text that reads back equal. The common ones take a few multiplications and no loop.

#include <bit>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse::detail {

/// The room that `write_number` needs. It may scribble on all of it.
inline constexpr std::size_t longest_number_text = 64;

inline constexpr std::uint64_t hundred_million = 100'000'000;

/// The eight digits of a number below 10^8, one to a byte and the first lowest. It divides by 10^4, 100 and
/// 10, each time in all lanes of the word at once.
constexpr std::uint64_t eight_digits(std::uint64_t number) noexcept {
  const std::uint64_t fours = number / 10'000 | number % 10'000 << 32;
  const std::uint64_t hundreds = fours * 10'486 >> 20 & 0x0000'007f'0000'007f;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = twos * 103 >> 10 & 0x000f'000f'000f'000f;
  return tens | (twos - 10 * tens) << 8;
}

STAGEFUSE_INLINE void store_digits(char* out, std::uint64_t digits) noexcept {
  digits |= 0x3030'3030'3030'3030;
  std::memcpy(out, &digits, sizeof digits);
}

/// A number below 10^8, with no leading zeros.
STAGEFUSE_INLINE char* write_leading_digits(char* out, std::uint64_t number) noexcept {
  const std::uint64_t digits = eight_digits(number);
  const int zeros = std::countr_zero(digits | std::uint64_t{1} << 56) / 8;
  store_digits(out, digits >> 8 * zeros);
  return out + 8 - zeros;
}

STAGEFUSE_NOINLINE inline char* write_many_digits(char* out, std::uint64_t number) noexcept {
  const std::uint64_t high = number / hundred_million;
  out = high < hundred_million ? write_leading_digits(out, high) : write_many_digits(out, high);
  store_digits(out, eight_digits(number % hundred_million));
  return out + 8;
}

template <std::integral T>
STAGEFUSE_INLINE char* write_number(char* out, T value) noexcept {
  if constexpr (sizeof(T) > sizeof(std::uint64_t)) {
    return std::to_chars(out, out + longest_number_text, value).ptr;
  } else {
    auto size = static_cast<std::uint64_t>(+value);
    if constexpr (std::is_signed_v<T>) {
      *out = '-';
      out += value < 0 ? 1 : 0;
      size = value < 0 ? 0 - size : size;
    }
    return size < hundred_million ? write_leading_digits(out, size) : write_many_digits(out, size);
  }
}

/// Returns null unless the value is zero, or lies from 2^-11 up to 2^26 and needs at most eight decimals.
/// There, neighbouring doubles are under 10^-8 apart, so only one such decimal can round to the value, and it
/// is the shortest. The test is in integers, which -ffast-math and the rounding mode cannot touch.
STAGEFUSE_INLINE char* write_short_decimal(char* out, double value) noexcept {
  constexpr std::uint64_t leading_bit = std::uint64_t{1} << 52;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  std::uint64_t scaled = 0;  // the size, in units of 10^-8
  if (bits << 1 != 0) {
    const std::uint64_t shift = 1075 - (bits >> 52 & 0x7ff);  // the size is significand / 2^shift
    if (shift < 27 || shift > 63) return nullptr;
    const wide_product exact = multiply_wide((bits & (leading_bit - 1)) | leading_bit, hundred_million);
    // Half of the gap to a neighbour is 10^8 / 2 in the units of `exact`.
    const std::uint64_t low = exact.low + hundred_million / 2;
    const std::uint64_t high = exact.high + (low < exact.low ? 1 : 0);
    if ((low & ((std::uint64_t{1} << shift) - 1)) - 1 >= hundred_million - 1) return nullptr;
    scaled = high << (64 - shift) | low >> shift;
  }
  *out = '-';
  out = write_leading_digits(out + (bits >> 63), scaled / hundred_million);
  *out = '.';
  const std::uint64_t decimals = eight_digits(scaled % hundred_million);
  store_digits(out + 1, decimals);
  return out + 9 - std::countl_zero(decimals | 1) / 8;
}

template <std::floating_point T>
STAGEFUSE_NOINLINE char* write_any_decimal(char* out, T value) noexcept {
  char* const end = std::to_chars(out, out + longest_number_text - 2, value).ptr;
  for (const char* at = out + 1; at < end; ++at) {
    if (*at == '.' || *at > '9') return end;
  }
  end[0] = '.';
  end[1] = '0';
  return end + 2;
}

/// With the fewest digits that read back equal. A whole number ends in ".0", so that a reader which guesses a
/// column's type from its first rows does not take it for integers.
template <std::floating_point T>
STAGEFUSE_INLINE char* write_number(char* out, T value) noexcept {
  if constexpr (std::same_as<T, double>) {
    if (char* const end = write_short_decimal(out, value)) return end;
  }
  return detail::write_any_decimal(out, value);
}

}  // namespace stagefuse::detail
