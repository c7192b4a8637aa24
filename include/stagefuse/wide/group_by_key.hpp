#pragma once

// Operators that gather a key's values into a vector, in input order. Groups come in an order that repeats
// but is not sorted, and the result has a partitioner. `n` is a partition count or a partitioner.

#include <source_location>
#include <tuple>
#include <utility>
#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/shuffle/key_groups.hpp>
#include <stagefuse/shuffle/keying.hpp>
#include <stagefuse/shuffle/partitioning.hpp>
#include <stagefuse/shuffle/wide_node.hpp>

namespace stagefuse {
namespace detail {

template <class V>
std::vector<V> values_at(value_positions positions) {
  std::vector<V> result;
  result.reserve(positions.size());
  if constexpr (!std::same_as<V, bool>) advise_huge_pages(result.data(), positions.size() * sizeof(V));
  for (const std::byte* position : positions) result.push_back(detail::value_at<V>(position));
  return result;
}

/// Yields a key with `Group{vector...}`, one vector for each side.
template <class K, class Group, class... Vs>
class grouping_merger {
 public:
  using record = std::pair<K, Group>;
  using parameters = no_parameters;

  grouping_merger(task& work, parameters) : task_(&work), groups_(*work.memory) {}

  void load(std::span<const bucket> sides) {
    groups_.load(sides, *task_);
    next_ = 0;
  }

  bool fill(buffer<record>& block) {
    for (; next_ < groups_.size() && has_room(block); ++next_) {
      block.emplace_back(key_form<K>::initialiser(groups_.key(next_)),
                         group(std::index_sequence_for<Vs...>{}));
    }
    return next_ < groups_.size();
  }

 private:
  template <std::size_t... Side>
  Group group(std::index_sequence<Side...>) const {
    return Group(detail::values_at<Vs>(groups_.values(next_, Side))...);
  }

  task* task_;
  key_groups<K, Vs...> groups_;
  std::size_t next_ = 0;
};

template <class P, class N>
auto group_by_key(P input, origin where, N n) {
  using K = key_of<P>;
  using V = value_of<P>;
  return make_wide<grouping_merger<K, std::vector<V>, V>, P>({where, requested_placement<K>(where.name, n)},
                                                             {detail::scattered(std::move(input))});
}

struct make_group_by_key {
  template <partitioning N>
  auto operator()(N n, std::source_location where = std::source_location::current()) const {
    return step{[n, where]<class P>(P input) {
      STAGEFUSE_REQUIRE_KEYED("groupByKey", P)
      STAGEFUSE_REQUIRE_PARTITIONER("groupByKey", N, key_of<P>)
      return detail::group_by_key(std::move(input), {"groupByKey", where}, n);
    }};
  }

  auto operator()(std::source_location where = std::source_location::current()) const {
    return (*this)(default_partitioning{}, where);
  }
};

}  // namespace detail

/// Wide. `groupByKey([n])`: `pair{key, vector of its values}`. Every record is shuffled and each group must
/// fit in memory, so prefer `reduceByKey` or `mapGroups` where they will do.
inline constexpr detail::bare<detail::make_group_by_key> groupByKey;

/// Wide. `pair{key, vector of records}`, where the key is `function(record)`.
template <class F, detail::partitioning N = detail::default_partitioning>
auto groupBy(F function, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{[f = detail::hold(std::move(function)), n, where]<class P>(P input) mutable {
    STAGEFUSE_REQUIRE_CALLABLE("groupBy", decltype(f), detail::read_only_t<detail::reference_t<P>>)
    STAGEFUSE_REQUIRE_KEYED("groupBy", decltype(detail::keyed_by(std::move(input), std::move(f))))
    STAGEFUSE_REQUIRE_PARTITIONER("groupBy", N, detail::owned_t<detail::key_result_t<P, decltype(f)>>)
    return detail::group_by_key(detail::keyed_by(std::move(input), std::move(f)), {"groupBy", where}, n);
  }};
}

}  // namespace stagefuse
