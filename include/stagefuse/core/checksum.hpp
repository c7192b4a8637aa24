#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <stagefuse/core/bytes.hpp>

namespace stagefuse::detail {

/// Each step is one-to-one, so a change within any one word is certain to show. Stored files depend on this.
STAGEFUSE_NOINLINE inline std::uint64_t checksum_of(std::span<const std::byte> bytes) noexcept {
  const auto step = [](std::uint64_t state, std::uint64_t word) {
    return std::rotl((state ^ word) * 0x9e3779b97f4a7c15, 29);
  };
  std::array<std::uint64_t, 4> lanes{1, 2, 3, 4};
  const auto absorb = [&](const std::byte* at) {
    lanes = {step(lanes[0], load<std::uint64_t>(at)), step(lanes[1], load<std::uint64_t>(at + 8)),
             step(lanes[2], load<std::uint64_t>(at + 16)), step(lanes[3], load<std::uint64_t>(at + 24))};
  };
  const std::size_t whole = bytes.size() / sizeof lanes * sizeof lanes;
  for (std::size_t at = 0; at < whole; at += sizeof lanes) absorb(bytes.data() + at);
  std::array<std::byte, sizeof lanes> tail{};
  std::copy_n(bytes.data() + whole, bytes.size() - whole, tail.data());
  absorb(tail.data());
  return step(step(step(step(bytes.size(), lanes[0]), lanes[1]), lanes[2]), lanes[3]);
}

}  // namespace stagefuse::detail
