#pragma once

#include <cstddef>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse::detail {

/// The first index in [first, last), which is not empty, for which `is_before` is false; or `last`. It has no
/// branch on the outcome, which random keys would mispredict at every step.
template <class IsBefore>
STAGEFUSE_INLINE std::size_t branchless_partition_point(std::size_t first, std::size_t last,
                                                        IsBefore is_before) {
  for (std::size_t size = last - first; size > 1; size -= size / 2) {
    first += branchless<std::size_t>(is_before(first + size / 2 - 1), size / 2, 0);
  }
  return first + branchless<std::size_t>(is_before(first), 1, 0);
}

}  // namespace stagefuse::detail
