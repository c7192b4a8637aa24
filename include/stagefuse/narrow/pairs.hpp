#pragma once

// Narrow operators on key-value pairs.

#include <utility>

#include <stagefuse/core/call.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/narrow/flat_map.hpp>

namespace stagefuse {
namespace detail {

template <std::size_t I, class In>
struct member_operator : one_for_one {
  using reference = member_reference_t<I, In>;

  static void describe(layout& shape) { shape.add_rekeying_operator(I == 0 ? "keys" : "values"); }

  template <class Pair, class Next>
  STAGEFUSE_INLINE bool operator()(Pair&& record, Next& next) {
    using part = decltype(std::get<I>(std::forward<Pair>(record)));
    if constexpr (std::is_convertible_v<part, reference>)
      return next(std::get<I>(std::forward<Pair>(record)));
    else  // A pair in parts has only lent what the next operator is free to take.
      return next(std::remove_cvref_t<reference>(std::get<I>(record)));
  }
};

template <class In, class F>
struct map_values_operator : one_for_one {
  using output = pair_of<first_t<In>, call_result_t<F, second_t<In>>>;
  using reference = output&&;

  static void describe(layout& shape) { shape.add_operator("mapValues"); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    return next(detail::in_parts<output>(static_cast<first_t<In>>(record.first),
                                         detail::call(function, static_cast<second_t<In>>(record.second))));
  }

  F function;
};

template <class In, class F>
struct flat_map_values_operator {
  using output = pair_of<first_t<In>, each_t<call_result_t<F, second_t<In>>>>;
  using reference = output&&;

  static void describe(layout& shape) { shape.add_operator("flatMapValues"); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    return detail::push_each(
        detail::call(function, static_cast<second_t<In>>(record.second)),
        [&]<class V>(V&& value) { return next(output(record.first, std::forward<V>(value))); });
  }

  F function;
};

template <class In, class F>
struct key_by_operator : one_for_one {
  using result = call_result_t<F, read_only_t<In>>;
  using key = owned_t<result>;
  using output = pair_of<key, In>;
  using reference = output&&;

  static void describe(layout& shape) { shape.add_rekeying_operator("keyBy"); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    // The key may point into the record, so it is borrowed only if nobody can move from that.
    if constexpr (std::is_lvalue_reference_v<In> && std::same_as<pushed_t<result>, const key&>) {
      return next(detail::in_parts<output>(detail::call(function, record), record));
    } else {
      key owned_key = detail::own(detail::call(function, std::as_const(record)));
      return next(detail::in_parts<output>(std::move(owned_key), static_cast<In>(record)));
    }
  }

  F function;
};

struct make_keys {
  auto operator()() const {
    return step{[]<class P>(P input) {
      STAGEFUSE_NEEDS("keys", pairs<P>)
      return std::move(input).then(member_operator<0, reference_t<P>>{});
    }};
  }
};

struct make_values {
  auto operator()() const {
    return step{[]<class P>(P input) {
      STAGEFUSE_NEEDS("values", pairs<P>)
      return std::move(input).then(member_operator<1, reference_t<P>>{});
    }};
  }
};

}  // namespace detail

/// Narrow. The first member of each pair.
inline constexpr detail::bare<detail::make_keys> keys;

/// Narrow. The second member of each pair.
inline constexpr detail::bare<detail::make_values> values;

/// Narrow. `pair{key, function(value)}` for each pair. Keeps the partitioner.
template <class F>
auto mapValues(F function) {
  return detail::step{[f = detail::hold(std::move(function))]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("mapValues", pairs<P>)
    STAGEFUSE_NEEDS("mapValues", callable<decltype(f), detail::value_reference_t<P>>)
    STAGEFUSE_REQUIRE("mapValues", "the function returns nothing; return the new value",
                      !std::is_void_v<detail::call_result_t<decltype(f), detail::value_reference_t<P>>>)
    return std::move(input).then(
        detail::map_values_operator<detail::reference_t<P>, decltype(f)>{{}, std::move(f)});
  }};
}

/// Narrow. `pair{key, element}` for each element of `function(value)`, a range or an optional. Keeps the
/// partitioner.
template <class F>
auto flatMapValues(F function) {
  return detail::step{[f = detail::hold(std::move(function))]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("flatMapValues", pairs<P>)
    STAGEFUSE_NEEDS("flatMapValues", callable<decltype(f), detail::value_reference_t<P>>)
    STAGEFUSE_REQUIRE("flatMapValues",
                      "the function must return a range or an optional; for one value, use mapValues",
                      detail::many<detail::call_result_t<decltype(f), detail::value_reference_t<P>>>)
    return std::move(input).then(
        detail::flat_map_values_operator<detail::reference_t<P>, decltype(f)>{std::move(f)});
  }};
}

/// Narrow. `pair{function(record), record}` for each record. The key is owned before the record is moved.
template <class F>
auto keyBy(F function) {
  return detail::step{[f = detail::hold(std::move(function))]<class P>(P input) mutable {
    using seen = detail::read_only_t<detail::reference_t<P>>;
    STAGEFUSE_NEEDS("keyBy", callable<decltype(f), seen>)
    STAGEFUSE_NEEDS("keyBy", ownable<detail::call_result_t<decltype(f), seen>>)
    return std::move(input).then(
        detail::key_by_operator<detail::reference_t<P>, decltype(f)>{{}, std::move(f)});
  }};
}

}  // namespace stagefuse
