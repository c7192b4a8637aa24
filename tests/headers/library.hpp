#pragma once

// The interface of a shared library whose other symbols are hidden, so that it has its own copy of every
// inline variable and function of stagefuse.

#include <stagefuse/stagefuse.hpp>

#include <cstdint>

namespace library {

/// The squares of `numbers`, each of which also adds 1 to `seen`.
[[gnu::visibility("default")]] stagefuse::dataset<std::int64_t> squares(
    const stagefuse::dataset<std::int64_t>& numbers, const stagefuse::accumulator<int>& seen);

/// 0, 1 and 2, in the library's own default context.
[[gnu::visibility("default")]] stagefuse::dataset<std::int64_t> three_numbers();

[[gnu::visibility("default")]] std::int64_t first_of(const stagefuse::dataset<std::int64_t>& numbers);

}  // namespace library
