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

/// The values of a hot key. They are counted first, to refuse them before they have taken the memory.
template <class K, class V>
std::vector<V> values_of_hot_key(const bucket& records, task& work, memory_charge& charge) {
  std::size_t size = 0;
  std::size_t bytes = 0;
  value_reader<K, V> reader(work);
  reader.open(records);
  reader.read_while([&](byte_reader& in) {
    const std::byte* const value = in.position();
    in.skip<V>();
    ++size;
    bytes += sizeof(V) + (may_own_heap<V> ? static_cast<std::size_t>(in.position() - value) : 0);
    return true;
  });
  charge.set_pinned(bytes, "a group of groupByKey, groupBy or cogroup",
                    "use mapGroups, reduceByKey or aggregateByKey, which stream it");
  std::vector<V> result = vector_with_room_for<V>(size);
  reader.open(records);
  reader.read_while([&](byte_reader& in) {
    result.push_back(in.read<V>());
    return true;
  });
  return result;
}

/// Yields a key with `Group{vector...}`, one vector for each side.
template <class K, class Group, class... Vs>
class grouping_merger {
 public:
  using record = std::pair<K, Group>;
  using parameters = no_parameters;
  using sides = hashed_sides<0, K, Vs...>;

  grouping_merger(task& work, parameters) : task_(&work), groups_(work) {}

  void load(std::span<const bucket> buckets) {
    hot_groups_.clear();
    groups_.load(buckets, *task_);
    next_ = 0;
  }

  bool fill(record_block<record>& block) {
    for (; next_ < groups_.size() && block.has_room(); ++next_) {
      block.emplace_back(key_form<K>::initialiser(groups_.key(next_)),
                         group(std::index_sequence_for<Vs...>{}));
    }
    return next_ < groups_.size();
  }

 private:
  template <std::size_t... Side>
  Group group(std::index_sequence<Side...>) {
    return Group(values_from<Vs>(Side)...);
  }

  template <class V>
  std::vector<V> values_from(std::size_t side) {
    if (!groups_.streamed(side).empty())
      return detail::values_of_hot_key<K, V>(groups_.streamed(side), *task_,
                                             hot_groups_.emplace_back(*task_->budget));
    const value_positions positions = groups_.values(next_, side);
    std::vector<V> result = vector_with_room_for<V>(positions.size());
    for (const std::byte* position : positions) result.push_back(detail::value_at<V>(position));
    return result;
  }

  task* task_;
  key_groups<K, Vs...> groups_;
  std::size_t next_ = 0;
  buffer<memory_charge> hot_groups_;
};

template <class P, class N>
auto group_by_key(P input, origin where, const N& n) {
  using K = key_of<P>;
  using V = value_of<P>;
  return make_wide<grouping_merger<K, std::vector<V>, V>, P>({where, requested_placement<K>(where.name, n)},
                                                             {detail::scattered(std::move(input))});
}

struct make_group_by_key {
  template <partitioning N>
  auto operator()(N n, std::source_location where = std::source_location::current()) const {
    return step{[n, where]<class P>(P input) {
      STAGEFUSE_NEEDS("groupByKey", keyed<P>)
      STAGEFUSE_NEEDS("groupByKey", placing<N, key_of<P>>)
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
    STAGEFUSE_NEEDS("groupBy", callable<decltype(f), detail::read_only_t<detail::reference_t<P>>>)
    STAGEFUSE_NEEDS("groupBy", keyed<decltype(detail::keyed_by(std::move(input), std::move(f)))>)
    STAGEFUSE_NEEDS("groupBy", placing<N, detail::owned_t<detail::key_result_t<P, decltype(f)>>>)
    return detail::group_by_key(detail::keyed_by(std::move(input), std::move(f)), {"groupBy", where}, n);
  }};
}

}  // namespace stagefuse
