#pragma once

// Ranks on one host share its cores and memory.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <stagefuse/mpi/api.hpp>
#include <stagefuse/platform/affinity.hpp>
#include <stagefuse/runtime/defaults.hpp>

namespace stagefuse::detail {

struct host_share {
  double cores;  // less than one on a crowded host
  std::int64_t memory_bytes;

  machine_limits limits() const noexcept {
    return {std::max<std::int64_t>(static_cast<std::int64_t>(cores), 1), memory_bytes};
  }
};

/// `machine` is what this process could use if it were alone, `quota` the cores that its control group
/// allows, and `neighbours` the cores of every rank on the host, this one too.
inline host_share share_of_host(const machine_limits& machine, std::int64_t quota, const core_set& own,
                                std::span<const core_set> neighbours) {
  const auto rivals = std::count_if(neighbours.begin(), neighbours.end(),
                                    [&](const core_set& each) { return (each & own).any(); });
  return {std::min(static_cast<double>(machine.cores) / static_cast<double>(rivals),
                   static_cast<double>(quota) / static_cast<double>(neighbours.size())),
          machine.memory_bytes / std::ssize(neighbours)};
}

/// Collective.
inline host_share find_host_share(MPI_Comm communicator) {
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  int size = 0;
  MPI_Comm_size(host, &size);
  const core_set own = allowed_cores();
  std::vector<core_set> neighbours(static_cast<std::size_t>(size));
  MPI_Allgather(&own, sizeof own, MPI_BYTE, neighbours.data(), sizeof own, MPI_BYTE, host);
  MPI_Comm_free(&host);
  return share_of_host(this_machine(), control_group_limits().cores, own, neighbours);
}

}  // namespace stagefuse::detail
