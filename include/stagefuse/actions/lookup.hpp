#pragma once

#include <utility>

#include <stagefuse/actions/collect.hpp>
#include <stagefuse/core/key_argument.hpp>
#include <stagefuse/shuffle/routing.hpp>

namespace stagefuse {
namespace detail {

template <class In, class K>
struct lookup_operator {
  using reference = second_t<In>;

  static void describe(layout&) noexcept {}

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    return !detail::equal_keys(*key, record.first) || next(std::get<1>(static_cast<In>(record)));
  }

  const K* key;
};

template <class P>
std::vector<value_of<P>> look_up(P input, const key_of<P>& key) {
  using K = key_of<P>;
  const auto matches = std::move(input).then(lookup_operator<reference_t<P>, K>{&key});
  action run("lookup", matches);
  if (!run.shape().partitioner) return detail::collect_all(run, matches);
  // Asked late, because a sort's ranges are known only once its stage has run.
  const auto home = [&] {
    const placement& placed = *run.shape().partitioner;
    const auto& probe = key_form<K>::probe(key);
    const routing route{static_cast<std::size_t>(placed.partitions), 1, placed.rule.get()};
    const auto partition = static_cast<std::int64_t>(route.partition_of<K>(probe, key_form<K>::hash(probe)));
    return partition_range{partition, partition + 1};
  };
  return detail::collect_from(run, matches, 1, home);
}

}  // namespace detail

/// Action. A `vector` of the values of `key`, in order. With a partitioner, only one partition is computed.
template <class Key>
auto lookup(Key key) {
  return detail::step{[key = detail::own(std::move(key))]<class P>(P input) {
    STAGEFUSE_NEEDS("lookup", keyed<P>)
    STAGEFUSE_NEEDS("lookup", key_argument<Key, detail::key_of<P>>)
    return detail::look_up(std::move(input), detail::as_key<detail::key_of<P>>("lookup", key));
  }};
}

}  // namespace stagefuse
