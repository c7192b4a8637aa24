#pragma once

// The operators that combine a key's values, on the map side first. They yield one `pair{key, result}` per
// key, in an order that repeats but is not sorted, and give the result a partitioner. Values meet in input
// order, so a function need only be associative. `n` is a partition count or a partitioner.

#include <source_location>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/shuffle/combine.hpp>
#include <stagefuse/shuffle/partitioning.hpp>

namespace stagefuse {
namespace detail {

struct start_from_value {
  template <class V>
  STAGEFUSE_INLINE V&& operator()(V&& value, auto&) const noexcept {
    return std::forward<V>(value);
  }
};

template <class C>
struct start_from_zero {
  template <class V>
  STAGEFUSE_INLINE C operator()(V&& value, auto& add) const {
    C result = zero;
    detail::reduce_into(result, add, std::forward<V>(value));
    return result;
  }

  C zero;
};

template <class Create>
struct start_from_function {
  template <class V>
  STAGEFUSE_INLINE decltype(auto) operator()(V&& value, auto&) {
    return detail::call(create, std::forward<V>(value));
  }

  Create create;
};

template <class C, class Start, class Add>
struct combiner {
  template <class V>
  STAGEFUSE_INLINE C create(V&& value) {
    return detail::own(start(detail::own(std::forward<V>(value)), reducer));
  }

  template <class V>
  STAGEFUSE_INLINE void add(C& so_far, V&& value) {
    detail::reduce_into(so_far, reducer, detail::own(std::forward<V>(value)));
  }

  Start start;
  Add reducer;
};

template <class P>
using kept_value_t = kept_t<value_reference_t<P>>;

template <class C, class P, class N, class Start, class Add, class Merge>
auto combine_by_key(P input, origin where, const N& n, Start start, Add add, Merge merge) {
  using K = key_of<P>;
  using writer = combining_writer<K, value_of<P>, C, combiner<C, Start, Add>>;
  return make_wide<combining_merger<K, C, Merge>, P>(
      {where, requested_placement<K>(where.name, n)},
      {make_map_side<writer>(std::move(input), {std::move(start), std::move(add)})}, std::move(merge));
}

}  // namespace detail

/// Wide. Folds each key's values with `reducer(so_far, value)`.
template <class F, detail::partitioning N = detail::default_partitioning>
auto reduceByKey(F reducer, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{[f = detail::hold(std::move(reducer)), n, where]<class P>(P input) {
    using held = std::remove_const_t<decltype(f)>;
    STAGEFUSE_NEEDS("reduceByKey", keyed<P>)
    STAGEFUSE_NEEDS("reduceByKey", placing<N, detail::key_of<P>>)
    STAGEFUSE_NEEDS("reduceByKey", reducer<held, detail::value_of<P>, detail::kept_value_t<P>>)
    return detail::combine_by_key<detail::value_of<P>>(std::move(input), {"reduceByKey", where}, n,
                                                       detail::start_from_value{}, f, f);
  }};
}

/// Wide. Folds each key's values into a copy of `zero` with `add(so_far, value)`, and joins partial results
/// with `merge(so_far, partial)`. The zero must be neutral, since it may enter any number of times.
template <class Zero, class Add, class Merge, detail::partitioning N = detail::default_partitioning>
auto aggregateByKey(Zero zero, Add add, Merge merge, N n = {},
                    std::source_location where = std::source_location::current()) {
  return detail::step{[zero = detail::own(std::move(zero)), add = detail::hold(std::move(add)),
                       merge = detail::hold(std::move(merge)), n, where]<class P>(P input) mutable {
    using C = detail::owned_t<Zero>;
    STAGEFUSE_NEEDS("aggregateByKey", keyed<P>)
    STAGEFUSE_NEEDS("aggregateByKey", placing<N, detail::key_of<P>>)
    STAGEFUSE_NEEDS("aggregateByKey", ownable<const C&>)
    STAGEFUSE_NEEDS("aggregateByKey", reducer<decltype(add), C, detail::kept_value_t<P>>)
    STAGEFUSE_NEEDS("aggregateByKey", reducer<decltype(merge), C, C&&>)
    return detail::combine_by_key<C>(std::move(input), {"aggregateByKey", where}, n,
                                     detail::start_from_zero<C>{std::move(zero)}, std::move(add),
                                     std::move(merge));
  }};
}

/// Wide. As `aggregateByKey`, with one function for both jobs. The result has the type of the values, or of
/// the zero if that is wider.
template <class Zero, class F, detail::partitioning N = detail::default_partitioning>
auto foldByKey(Zero zero, F reducer, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{[zero = detail::own(std::move(zero)), f = detail::hold(std::move(reducer)), n,
                       where]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("foldByKey", keyed<P>)
    STAGEFUSE_NEEDS("foldByKey", placing<N, detail::key_of<P>>)
    {
      using C = detail::folded_t<Zero, detail::value_of<P>>;
      using add = detail::folding_t<C, detail::value_of<P>, decltype(f)>;
      STAGEFUSE_NEEDS("foldByKey", reducer<add, C, detail::kept_value_t<P>>)
      return detail::combine_by_key<C>(std::move(input), {"foldByKey", where}, n,
                                       detail::start_from_zero<C>{static_cast<C>(std::move(zero))}, add{f},
                                       f);
    }
  }};
}

/// Wide. Starts a partial result with `create(value)`, extends it with `add(so_far, value)`, and joins two
/// with `merge(so_far, partial)`.
template <class Create, class Add, class Merge, detail::partitioning N = detail::default_partitioning>
auto combineByKey(Create create, Add add, Merge merge, N n = {},
                  std::source_location where = std::source_location::current()) {
  return detail::step{[create = detail::hold(std::move(create)), add = detail::hold(std::move(add)),
                       merge = detail::hold(std::move(merge)), n, where]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("combineByKey", keyed<P>)
    STAGEFUSE_NEEDS("combineByKey", placing<N, detail::key_of<P>>)
    STAGEFUSE_NEEDS("combineByKey", callable<decltype(create), detail::kept_value_t<P>>)
    {
      using C = detail::owned_t<detail::call_result_t<decltype(create), detail::kept_value_t<P>>>;
      STAGEFUSE_NEEDS("combineByKey", ownable<C&&>)
      STAGEFUSE_NEEDS("combineByKey", reducer<decltype(add), C, detail::kept_value_t<P>>)
      STAGEFUSE_NEEDS("combineByKey", reducer<decltype(merge), C, C&&>)
      return detail::combine_by_key<C>(std::move(input), {"combineByKey", where}, n,
                                       detail::start_from_function<decltype(create)>{std::move(create)},
                                       std::move(add), std::move(merge));
    }
  }};
}

}  // namespace stagefuse
