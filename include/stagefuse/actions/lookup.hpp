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

template <class P, class K>
std::vector<record_t<P>> collect_where_key_is(action& run, const P& matches, const K& key) {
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

template <class P>
std::vector<value_of<P>> look_up(P input, const key_of<P>& key) {
  const auto matches = std::move(input).then(lookup_operator<reference_t<P>, key_of<P>>{&key});
  std::vector<value_of<P>> found;
  detail::perform("lookup", matches, [&](action& run) {
    run.require_same(detail::hash_of(key), "the key of lookup");
    found = detail::collect_where_key_is(run, matches, key);
  });
  return found;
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
