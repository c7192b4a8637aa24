#pragma once

namespace example {

/// Orders pairs of an item and its score: the highest score first, and among equals the least item.
inline constexpr auto highest_first = [](const auto& a, const auto& b) {
  return a.second != b.second ? a.second > b.second : a.first < b.first;
};

}  // namespace example
