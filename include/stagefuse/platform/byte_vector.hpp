#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include <stagefuse/platform/compiler.hpp>

// Both instruction sets are part of their architecture's baseline, so users need no -march flag.
#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace stagefuse::detail {

/// Sixteen bytes tested at once. A test sets a byte to all ones or all zeros, and `bits` packs the outcome.
class byte_vector {
 public:
#if defined(__SSE2__) || defined(_M_X64)
  using native = __m128i;

  static byte_vector from_words(std::uint64_t low, std::uint64_t high) noexcept {
    return byte_vector(_mm_set_epi64x(static_cast<long long>(high), static_cast<long long>(low)));
  }
  byte_vector equals(char byte) const noexcept {
    return byte_vector(_mm_cmpeq_epi8(bytes_, _mm_set1_epi8(byte)));
  }
  byte_vector between(char first, char last) const noexcept {
    const native offset = _mm_sub_epi8(bytes_, _mm_set1_epi8(first));
    const native width = _mm_set1_epi8(static_cast<char>(last - first));
    return byte_vector(_mm_cmpeq_epi8(_mm_min_epu8(offset, width), offset));
  }
  byte_vector operator|(byte_vector other) const noexcept {
    return byte_vector(_mm_or_si128(bytes_, other.bytes_));
  }
  std::uint64_t bits() const noexcept { return static_cast<std::uint32_t>(_mm_movemask_epi8(bytes_)); }

#elif defined(__aarch64__)
  using native = uint8x16_t;

  static byte_vector from_words(std::uint64_t low, std::uint64_t high) noexcept {
    return byte_vector(vcombine_u8(vcreate_u8(low), vcreate_u8(high)));
  }
  byte_vector equals(char byte) const noexcept { return byte_vector(vceqq_u8(bytes_, repeat(byte))); }
  byte_vector between(char first, char last) const noexcept {
    return byte_vector(vcleq_u8(vsubq_u8(bytes_, repeat(first)), repeat(last - first)));
  }
  byte_vector operator|(byte_vector other) const noexcept {
    return byte_vector(vorrq_u8(bytes_, other.bytes_));
  }
  std::uint64_t bits() const noexcept {
    constexpr std::uint64_t bit_of_each_byte = 0x8040201008040201;
    const native weighted = vandq_u8(bytes_, from_words(bit_of_each_byte, bit_of_each_byte).bytes_);
    return vaddv_u8(vget_low_u8(weighted)) | std::uint64_t{vaddv_u8(vget_high_u8(weighted))} << 8;
  }
  static native repeat(int byte) noexcept { return vdupq_n_u8(static_cast<std::uint8_t>(byte)); }

#else
  using native = std::array<char, 16>;

  static byte_vector from_words(std::uint64_t low, std::uint64_t high) noexcept {
    return byte_vector(std::bit_cast<native>(std::array{low, high}));
  }
  byte_vector equals(char byte) const noexcept { return between(byte, byte); }
  byte_vector between(char first, char last) const noexcept {
    native result = bytes_;
    for (char& byte : result) byte = first <= byte && byte <= last ? '\xff' : '\0';
    return byte_vector(result);
  }
  byte_vector operator|(byte_vector other) const noexcept {
    for (std::size_t i = 0; i < bytes_.size(); ++i) other.bytes_[i] |= bytes_[i];
    return other;
  }
  std::uint64_t bits() const noexcept {
    std::uint64_t result = 0;
    for (std::size_t i = 0; i < bytes_.size(); ++i) result |= std::uint64_t{bytes_[i] != 0} << i;
    return result;
  }
#endif

  static byte_vector load(const char* from) noexcept {
    native bytes;
    std::memcpy(&bytes, from, sizeof bytes);
    return byte_vector(bytes);
  }

 private:
  explicit byte_vector(native bytes) noexcept : bytes_(bytes) {}

  native bytes_;
};

}  // namespace stagefuse::detail
