// Linked into a test program, this spreads its contexts over the ranks.

#include "support/contexts.hpp"

#include <stagefuse/mpi.hpp>

namespace {

/// Starts MPI, if no context has yet.
std::int64_t own_rank() {
  static const std::int64_t rank = sf::mpi::make_context().rank();
  return rank;
}

std::int64_t add_up(std::int64_t own) {
  own_rank();
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  return own;
}

sf::context spread(sf::options settings) {
  own_rank();
  // A few records then take many rounds, as gigabytes otherwise would.
  if (settings.always_spill && settings.tuning.round_bytes == 0) settings.tuning.round_bytes = 4096;
  return sf::mpi::make_context(std::move(settings));
}

[[maybe_unused]] const bool is_installed = []() noexcept {
  test::spread_context = spread;
  test::add_over_ranks = add_up;
  test::is_first_rank = [] { return own_rank() == 0; };
  return true;
}();

}  // namespace
