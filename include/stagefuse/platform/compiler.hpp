#pragma once

#include <bit>
#include <cstdint>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define STAGEFUSE_INLINE __forceinline
#define STAGEFUSE_INLINE_LAMBDA [[msvc::forceinline]]
#define STAGEFUSE_NOINLINE __declspec(noinline)
#define STAGEFUSE_COLD __declspec(noinline)
#else
// Fusion must not depend on the optimiser's size limits, which differ between -O2 and -O3.
#define STAGEFUSE_INLINE __attribute__((always_inline)) inline
#define STAGEFUSE_INLINE_LAMBDA __attribute__((always_inline))
#define STAGEFUSE_NOINLINE __attribute__((noinline))
#define STAGEFUSE_COLD __attribute__((cold, noinline))
#endif

// Define as 0 to use standard C++ alone.
#ifndef STAGEFUSE_POSIX
#if __has_include(<unistd.h>) && __has_include(<sys/mman.h>)
#define STAGEFUSE_POSIX 1
#else
#define STAGEFUSE_POSIX 0
#endif
#endif

static_assert(std::endian::native == std::endian::little && sizeof(void*) == 8,
              "stagefuse: needs a 64-bit little-endian target");

namespace stagefuse::detail {

struct wide_product {
  std::uint64_t low;
  std::uint64_t high;
};

STAGEFUSE_INLINE wide_product multiply_wide(std::uint64_t a, std::uint64_t b) noexcept {
#ifdef __SIZEOF_INT128__
  const auto product = static_cast<__uint128_t>(a) * b;
  return {static_cast<std::uint64_t>(product), static_cast<std::uint64_t>(product >> 64)};
#else
  return {a * b, __umulh(a, b)};
#endif
}

STAGEFUSE_INLINE std::uint64_t reverse_bytes(std::uint64_t word) noexcept {
#ifdef __GNUC__
  return __builtin_bswap64(word);
#else
  return _byteswap_uint64(word);
#endif
}

STAGEFUSE_INLINE void prefetch([[maybe_unused]] const void* address) noexcept {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

/// Fetches what a sequential reader will want soon. The address may lie outside any object.
STAGEFUSE_INLINE void prefetch_ahead(const void* position, std::uintptr_t bytes = 4096) noexcept {
  prefetch(std::bit_cast<const void*>(std::bit_cast<std::uintptr_t>(position) + bytes));
}

/// `condition ? if_true : if_false` with no branch, for conditions that a processor cannot predict.
template <class T>
  requires(sizeof(T) == sizeof(std::uint64_t))
STAGEFUSE_INLINE T branchless(bool condition, T if_true, T if_false) noexcept {
  std::uint64_t mask = 0 - std::uint64_t{condition};
#ifdef __GNUC__
  __asm__("" : "+r"(mask));  // or the optimiser would see through the arithmetic, and branch after all
#endif
  const auto otherwise = std::bit_cast<std::uint64_t>(if_false);
  return std::bit_cast<T>(otherwise ^ ((std::bit_cast<std::uint64_t>(if_true) ^ otherwise) & mask));
}

}  // namespace stagefuse::detail
