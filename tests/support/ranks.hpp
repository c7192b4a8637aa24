#pragma once

// The operator tests also run on several ranks, each of which runs the whole test: see tests/cluster. A case
// that makes sense only in one process is tagged [one_process], with the reason.

#include <cstdint>

namespace test {

/// Set by the programs that run on several ranks.
inline std::int64_t (*add_over_ranks)(std::int64_t) = nullptr;
inline bool (*is_first_rank)() = nullptr;

/// The total of something that each process counts for itself. It waits for all of them.
inline std::int64_t over_all_ranks(std::int64_t own) {
  return add_over_ranks != nullptr ? add_over_ranks(own) : own;
}

/// For a change to what the ranks share. The others wait until it is made.
template <class Change>
void on_one_rank(const Change& change) {
  over_all_ranks(0);
  if (is_first_rank == nullptr || is_first_rank()) change();
  over_all_ranks(0);
}

}  // namespace test
