#pragma once

// Actions that fold all records into one value. Records meet in input order, and partial results in partition
// order, so a function need only be associative, and floats give the same bits on any number of threads.

#include <optional>
#include <utility>

#include <stagefuse/core/reducer.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/action.hpp>

namespace stagefuse {
namespace detail {

template <class P, class V, class F>
STAGEFUSE_INLINE V fold_records(cursor_t<P>& records, V value, F add) {
  records.drain([&](reference_t<P> record) {
    detail::reduce_into(value, add, detail::own(static_cast<reference_t<P>>(record)));
  });
  return value;
}

template <class T, class F, class Value>
void reduce_or_start(std::optional<T>& value, F& reducer, Value&& next) {
  if (value)
    detail::reduce_into(*value, reducer, std::forward<Value>(next));
  else
    value.emplace(std::forward<Value>(next));
}

/// Nothing for an empty partition.
template <class P, class F>
std::optional<record_t<P>> reduce_records(cursor_t<P>& records, F reducer) {
  std::optional<record_t<P>> value;
  // Only until a first record arrives does the loop have to ask whether one has.
  progress state = progress::more;
  while (!value && state == progress::more) {
    state = records.next([&](reference_t<P> record) {
      detail::reduce_or_start(value, reducer, detail::own(static_cast<reference_t<P>>(record)));
    });
  }
  if (!value || state != progress::more) return value;
  return detail::fold_records<P>(records, std::move(*value), std::move(reducer));
}

[[noreturn]] inline void fail_empty(const char* name) {
  fail({name, ": the dataset is empty (0 records), so there is no result"});
}

template <class T>
T or_fail_empty(const char* name, std::optional<T> value) {
  if (!value) fail_empty(name);
  return std::move(*value);
}

template <class P, class F>
std::optional<record_t<P>> try_reduce_all(const char* name, const P& input, F reducer) {
  std::optional<record_t<P>> value;
  detail::run_job(
      name, input, [&](cursor_t<P>& records, task&) { return detail::reduce_records<P>(records, reducer); },
      [&](std::optional<record_t<P>> part) {
        if (part) detail::reduce_or_start(value, reducer, std::move(*part));
      });
  return value;
}

template <class P, class F>
record_t<P> reduce_all(const char* name, const P& input, F reducer) {
  return detail::or_fail_empty(name, detail::try_reduce_all(name, input, std::move(reducer)));
}

template <class P, class V, class Add, class Merge>
V aggregate_all(const char* name, const P& input, const V& zero, const Add& add, Merge merge) {
  V value = zero;
  detail::run_job(
      name, input, [&](cursor_t<P>& records, task&) { return detail::fold_records<P>(records, zero, add); },
      [&](V&& part) { detail::reduce_into(value, merge, std::move(part)); });
  return value;
}

}  // namespace detail

/// Action. Folds the records with `reducer(so_far, record)`. Throws if there are none.
template <class F>
auto reduce(F reducer) {
  return detail::step{[f = detail::hold(std::move(reducer))]<class P>(const P& input) mutable {
    STAGEFUSE_NEEDS("reduce", ownable<detail::reference_t<P>>)
    STAGEFUSE_NEEDS("reduce",
                    reducer<decltype(f), detail::record_t<P>, detail::kept_t<detail::reference_t<P>>>)
    return detail::reduce_all("reduce", input, std::move(f));
  }};
}

/// Action. Folds each partition into a copy of `zero` with `add(so_far, record)`, and the partial results
/// into one more copy with `merge(so_far, partial)`.
template <class Zero, class Add, class Merge>
auto aggregate(Zero zero, Add add, Merge merge) {
  return detail::step{[zero = detail::own(std::move(zero)), add = detail::hold(std::move(add)),
                       merge = detail::hold(std::move(merge))]<class P>(const P& input) mutable {
    using V = detail::owned_t<Zero>;
    STAGEFUSE_NEEDS("aggregate", ownable<const V&>)
    STAGEFUSE_NEEDS("aggregate", reducer<decltype(add), V, detail::kept_t<detail::reference_t<P>>>)
    STAGEFUSE_NEEDS("aggregate", reducer<decltype(merge), V, V&&>)
    return detail::aggregate_all("aggregate", input, zero, add, std::move(merge));
  }};
}

/// Action. As `aggregate`, with one function for both jobs. The result has the type of the records, or of the
/// zero if that is wider.
template <class Zero, class F>
auto fold(Zero zero, F reducer) {
  return detail::step{[zero = detail::own(std::move(zero)),
                       f = detail::hold(std::move(reducer))]<class P>(const P& input) mutable {
    using V = detail::folded_t<Zero, detail::record_t<P>>;
    using add = detail::folding_t<V, detail::record_t<P>, decltype(f)>;
    STAGEFUSE_NEEDS("fold", ownable<const V&>)
    STAGEFUSE_NEEDS("fold", reducer<add, V, detail::kept_t<detail::reference_t<P>>>)
    return detail::aggregate_all("fold", input, static_cast<V>(std::move(zero)), add{f}, f);
  }};
}

}  // namespace stagefuse
