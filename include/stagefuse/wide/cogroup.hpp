#pragma once

#include <source_location>
#include <tuple>
#include <utility>
#include <vector>

#include <stagefuse/wide/group_by_key.hpp>

namespace stagefuse {
namespace detail {

template <class T>
concept cogroup_argument = source_like<T> || partitioning<std::remove_cvref_t<T>>;

template <class... Ps>
concept all_pairs = (pair_shaped<record_t<Ps>> && ...);

template <class P, class... Qs>
concept one_key_type = (std::same_as<key_of<P>, key_of<Qs>> && ...);

template <class N, class... Qs>
auto cogroup_step(origin where, N n, Qs... others) {
  return step{[where, n, sides = std::tuple<Qs...>(std::move(others)...)]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("cogroup", accepted<P, Qs...>)
    STAGEFUSE_NEEDS("cogroup", keyed<P>)
    STAGEFUSE_REQUIRE(
        "cogroup",
        "needs std::pair records on every side; first map each to std::pair{key, value}, or use keyBy",
        all_pairs<P, Qs...>)
    STAGEFUSE_REQUIRE("cogroup", "every side needs the same key type; convert the keys with map",
                      one_key_type<P, Qs...>)
    STAGEFUSE_NEEDS("cogroup", ownable<std::tuple<record_t<P>, record_t<Qs>...>&&>)
    STAGEFUSE_NEEDS("cogroup", placing<N, key_of<P>>)
    {
      using K = key_of<P>;
      using group = std::tuple<std::vector<value_of<P>>, std::vector<value_of<Qs>>...>;
      const auto scatter_all = [&](Qs&... other) {
        return std::vector<node_ptr>{detail::scattered(std::move(input)),
                                     detail::scattered(std::move(other))...};
      };
      return make_wide<grouping_merger<K, group, value_of<P>, value_of<Qs>...>, P, Qs...>(
          {where, requested_placement<K>(where.name, n)}, std::apply(scatter_all, sides));
    }
  }};
}

/// Splits the arguments into the other sides and the `n` that may follow them.
template <class... Args>
auto cogroup_at(std::source_location where, Args&&... args) {
  if constexpr (source_like<last_t<Args...>>) {
    return detail::cogroup_at(where, std::forward<Args>(args)..., default_partitioning{});
  } else {
    auto all = std::forward_as_tuple(std::forward<Args>(args)...);
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return detail::cogroup_step({"cogroup", where}, std::get<sizeof...(I)>(all),
                                  // NOLINTNEXTLINE(bugprone-use-after-move): each argument is forwarded once
                                  detail::as_pipeline(std::get<I>(std::move(all)))...);
    }(std::make_index_sequence<sizeof...(Args) - 1>{});
  }
}

}  // namespace detail

/// Wide. `cogroup(others..., [n])`: `pair{key, tuple{vector...}}` for each key of any side, with one vector
/// for the input and one for each of the others, in input order.
template <detail::source_like A>
auto cogroup(A&& a, std::source_location where = std::source_location::current()) {
  return detail::cogroup_at(where, std::forward<A>(a));
}

// A default argument cannot follow a pack, so only these shorter forms can report the user's line.
template <detail::source_like A, detail::cogroup_argument B>
auto cogroup(A&& a, B&& b, std::source_location where = std::source_location::current()) {
  return detail::cogroup_at(where, std::forward<A>(a), std::forward<B>(b));
}

template <detail::source_like A, detail::source_like B, detail::cogroup_argument C>
auto cogroup(A&& a, B&& b, C&& c, std::source_location where = std::source_location::current()) {
  return detail::cogroup_at(where, std::forward<A>(a), std::forward<B>(b), std::forward<C>(c));
}

template <detail::cogroup_argument... Args>
  requires(sizeof...(Args) > 3)
auto cogroup(Args&&... args) {
  return detail::cogroup_at({}, std::forward<Args>(args)...);
}

}  // namespace stagefuse
