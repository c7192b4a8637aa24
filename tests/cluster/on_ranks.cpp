// Linked into a test program, this spreads its contexts over the ranks.

#include "support/contexts.hpp"

#include <stagefuse/mpi.hpp>

namespace {

sf::detail::channel& world() { return sf::detail::mpi_session::instance().group_of(MPI_COMM_WORLD).talk; }

/// Through the library's channel, so that a test which has failed on one rank alone does not hang the others.
std::int64_t add_up(std::int64_t own) {
  auto total = static_cast<std::uint64_t>(own);
  world().in_step([&] { world().add_up({&total, 1}); });
  return static_cast<std::int64_t>(total);
}

sf::context spread(sf::options settings) {
  // A few records then take many rounds, as gigabytes otherwise would.
  if (settings.always_spill && settings.tuning.round_bytes == 0) settings.tuning.round_bytes = 4096;
  return sf::mpi::make_context(std::move(settings));
}

[[maybe_unused]] const bool is_installed = []() noexcept {
  test::spread_context = spread;
  test::add_over_ranks = add_up;
  test::is_first_rank = [] { return world().rank() == 0; };
  return true;
}();

}  // namespace
