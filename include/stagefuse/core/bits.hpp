#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace stagefuse::detail {

/// The lowest `count` bits, or all 64.
constexpr std::uint64_t low_bits(std::size_t count) noexcept {
  return count < 64 ? (std::uint64_t{1} << count) - 1 : ~std::uint64_t{0};
}

/// The positions of a word's ones, from the lowest, for a range-based `for`.
class set_bits {
 public:
  explicit constexpr set_bits(std::uint64_t bits) noexcept : bits_(bits) {}

  constexpr set_bits begin() const noexcept { return *this; }
  static constexpr set_bits end() noexcept { return set_bits(0); }

  constexpr std::size_t operator*() const noexcept {
    return static_cast<std::size_t>(std::countr_zero(bits_));
  }
  constexpr void operator++() noexcept { bits_ &= bits_ - 1; }
  constexpr bool operator==(const set_bits&) const = default;

 private:
  std::uint64_t bits_;
};

}  // namespace stagefuse::detail
