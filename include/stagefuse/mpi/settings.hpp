#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include <stagefuse/mpi/session.hpp>
#include <stagefuse/runtime/defaults.hpp>
#include <stagefuse/runtime/memory_pool.hpp>

namespace stagefuse::detail {

/// Collective. Threads and memory are this rank's part of its host; whatever shapes a result is rank 0's.
inline options with_cluster_defaults(options given, rank_group& group) {
  constexpr double scale = 1 << 20;
  auto scaled_cores = static_cast<std::uint64_t>(std::llround(group.host.cores * scale));
  group.talk.add_up({&scaled_cores, 1});
  fill_default("parallelism", given.parallelism,
               2 * std::max(std::llround(static_cast<double>(scaled_cores) / scale), 1LL));
  given = with_defaults(std::move(given), group.host.limits());

  // A round's parcels, one for each rank, should be a small part of the limit.
  constexpr auto chunk = static_cast<std::int64_t>(memory_pool::chunk_bytes);
  const auto ranks = static_cast<std::int64_t>(group.talk.ranks());
  std::int64_t& round_bytes = given.tuning.round_bytes;
  fill_default("tuning.round_bytes", round_bytes,
               std::clamp<std::int64_t>(given.memory_limit / 16 / ranks, 4096, chunk));
  round_bytes = std::min<std::int64_t>(round_bytes, 1 << 30);

  for (std::int64_t* common :
       {&given.parallelism, &given.tuning.combine_keys, &given.tuning.bucket_bytes, &round_bytes}) {
    group.talk.meet(topic::comparing, 0, static_cast<std::uint64_t>(*common));
    *common = static_cast<std::int64_t>(group.talk.heard_from(0));
  }
  return given;
}

}  // namespace stagefuse::detail
