#pragma once

// Reductions whose partial results meet in parallel, in up to `depth` levels, rather than all on the calling
// thread. Neighbouring partitions meet first, so the order is still that of the input.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <source_location>
#include <utility>

#include <stagefuse/actions/reduce.hpp>
#include <stagefuse/core/dataset.hpp>
#include <stagefuse/narrow/glom.hpp>
#include <stagefuse/narrow/map.hpp>
#include <stagefuse/narrow/pairs.hpp>
#include <stagefuse/wide/combine_by_key.hpp>

namespace stagefuse {
namespace detail {

inline std::int64_t checked_depth(const char* name, std::int64_t depth) {
  if (depth < 1) fail({name, ": the depth must be at least 1, not ", depth});
  return depth;
}

/// Merges `partial(cursor)`, an optional V, over all partitions.
template <class V, class P, class Partial, class Merge>
std::optional<V> merge_as_tree(origin where, const P& input, Partial partial, Merge merge,
                               std::int64_t depth) {
  using numbered = std::pair<std::int64_t, V>;
  std::int64_t width = action(where.name, input).shape().partitions;
  auto partials = detail::summarise_partitions(
      where.name, input, [partial](cursor_t<P>& records, std::int64_t partition, task&) {
        std::optional<V> value = partial(records);
        return value ? std::optional<numbered>(std::in_place, partition, std::move(*value)) : std::nullopt;
      });
  using level_type = pipeline<erased<numbered&&, 1>>;
  level_type level(detail::erase(std::move(partials)));

  // Spark's shape: each level is narrower by the same factor, and is added only if it saves merges in a row.
  const auto factor = std::max<std::int64_t>(
      static_cast<std::int64_t>(
          std::ceil(std::pow(static_cast<double>(width), 1 / static_cast<double>(depth)))),
      2);
  while (width > factor + (width + factor - 1) / factor) {
    const std::int64_t wider = std::exchange(width, width / factor);
    const auto renumber = [=](std::int64_t number, V&& value) {
      return numbered(number * width / wider, std::move(value));
    };
    const auto merged = detail::combine_by_key<V>(level | stagefuse::map(renumber), where,
                                                  custom_partitioner(width, std::identity{}),
                                                  start_from_value{}, merge, merge);
    level = level_type(merged.source());
  }
  return detail::try_reduce_all(where.name, level | values, std::move(merge));
}

}  // namespace detail

/// Action. As `reduce`.
template <class F>
auto treeReduce(F reducer, std::int64_t depth = 2,
                std::source_location where = std::source_location::current()) {
  detail::checked_depth("treeReduce", depth);
  return detail::step{[f = detail::hold(std::move(reducer)), depth, where]<class P>(const P& input) mutable {
    using T = detail::record_t<P>;
    STAGEFUSE_NEEDS("treeReduce", ownable<detail::reference_t<P>>)
    STAGEFUSE_NEEDS("treeReduce", reducer<decltype(f), T, detail::kept_t<detail::reference_t<P>>>)
    {
      const auto partial = [f](detail::cursor_t<P>& records) {
        return detail::reduce_records<P>(records, f);
      };
      return detail::or_fail_empty("treeReduce",
                                   detail::merge_as_tree<T>({"treeReduce", where}, input, partial, f, depth));
    }
  }};
}

/// Action. As `aggregate`, but the zero enters only once for each partition.
template <class Zero, class Add, class Merge>
auto treeAggregate(Zero zero, Add add, Merge merge, std::int64_t depth = 2,
                   std::source_location where = std::source_location::current()) {
  detail::checked_depth("treeAggregate", depth);
  return detail::step{[zero = detail::own(std::move(zero)), add = detail::hold(std::move(add)),
                       merge = detail::hold(std::move(merge)), depth,
                       where]<class P>(const P& input) mutable {
    using V = detail::owned_t<Zero>;
    STAGEFUSE_NEEDS("treeAggregate", ownable<const V&>)
    STAGEFUSE_NEEDS("treeAggregate", reducer<decltype(add), V, detail::kept_t<detail::reference_t<P>>>)
    STAGEFUSE_NEEDS("treeAggregate", reducer<decltype(merge), V, V&&>)
    {
      const auto partial = [zero, add](detail::cursor_t<P>& records) {
        return std::optional<V>(detail::fold_records<P>(records, zero, add));
      };
      return detail::merge_as_tree<V>({"treeAggregate", where}, input, partial, std::move(merge), depth)
          .value_or(zero);
    }
  }};
}

}  // namespace stagefuse
