#pragma once

// Questions that planning alone can answer. They list files, but run no job.

#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/action.hpp>

namespace stagefuse {
namespace detail {

struct make_get_num_partitions {
  auto operator()() const {
    return step{[](const auto& input) { return action("getNumPartitions", input).shape().partitions; }};
  }
};

struct make_has_partitioner {
  auto operator()() const {
    return step{
        [](const auto& input) { return action("hasPartitioner", input).shape().partitioner.has_value(); }};
  }
};

}  // namespace detail

/// The number of partitions, as an `int64_t`.
inline constexpr detail::bare<detail::make_get_num_partitions> getNumPartitions;

/// Whether each key's partition is known, which can spare a later operator its shuffle.
inline constexpr detail::bare<detail::make_has_partitioner> hasPartitioner;

}  // namespace stagefuse
