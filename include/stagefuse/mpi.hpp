#pragma once

// The library, and contexts that spread their jobs over the ranks of an MPI program. Link `stagefuse::mpi`.

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include <stagefuse/mpi/api.hpp>
#include <stagefuse/mpi/mpi_cluster.hpp>
#include <stagefuse/mpi/session.hpp>
#include <stagefuse/mpi/settings.hpp>
#include <stagefuse/stagefuse.hpp>

namespace stagefuse::mpi {

/// A context whose jobs run on the ranks of `communicator`, which stays the caller's to use and to free. All
/// of them call this, and then the same actions in the same order, on the thread that initialised MPI; each
/// action returns the same value on all. If MPI is not yet initialised, this does so, and finalises it at
/// exit.
template <std::convertible_to<MPI_Comm> Communicator>  // a template, so that `make_context({})` means options
[[nodiscard]] context make_context(Communicator communicator, options settings = {}) {
  detail::rank_group& group = detail::mpi_session::instance().group_of(communicator);
  std::optional<context> made;
  group.talk.in_step([&] {
    settings = detail::with_cluster_defaults(std::move(settings), group);
    std::unique_ptr<detail::cluster> peers;
    if (group.talk.ranks() > 1)
      peers = std::make_unique<detail::mpi_cluster>(group.talk,
                                                    static_cast<std::size_t>(settings.tuning.round_bytes));
    made.emplace(std::move(settings), std::move(peers));
  });
  return std::move(made).value();
}

/// As above, on all ranks.
[[nodiscard]] inline context make_context(options settings = {}) {
  return mpi::make_context(MPI_COMM_WORLD, std::move(settings));
}

}  // namespace stagefuse::mpi
