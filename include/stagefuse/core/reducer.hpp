#pragma once

// A reducer folds an argument into a value of type V. It returns the new value, having been given the old
// one to move from, or it updates a V& and returns nothing.

#include <stagefuse/core/call.hpp>
#include <stagefuse/core/error.hpp>

namespace stagefuse::detail {

template <class F, class V, class Arg>
concept reducer_takes = callable<F, Arg, V&&> || callable<F, Arg, V&>;

/// A member function that is not const updates its object, though it would also accept a temporary.
template <class F, class V, class Arg>
concept updating_member =
    std::is_member_function_pointer_v<F> && callable<F, Arg, V&> && !callable<F, Arg, const V&>;

template <class F, class V, class Arg>
using reducer_state_t = std::conditional_t<!updating_member<F, V, Arg> && callable<F, Arg, V&&>, V&&, V&>;

template <class F, class V, class Arg>
using reducer_result_t = call_result_t<F, Arg, reducer_state_t<F, V, Arg>>;

/// A reducer that returns nothing and accepts a temporary may be updating a copy.
template <class F, class V, class Arg>
concept reducer_updates_in_place =
    !std::is_void_v<reducer_result_t<F, V, Arg>> || std::is_lvalue_reference_v<reducer_state_t<F, V, Arg>>;

/// False where storing a `From` in a `To` crosses between integers and floats, which means that a fraction
/// is lost: on the way out of the reducer, or already on the way in.
template <class From, class To>
consteval bool keeps_fractions() {
  if constexpr (std::is_arithmetic_v<From> && std::is_arithmetic_v<To>) {
    return std::is_floating_point_v<From> == std::is_floating_point_v<To>;
  } else if constexpr (tuple_shaped<From> && tuple_shaped<To>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (keeps_fractions<member_t<I, From>, member_t<I, To>>() && ...);
    }(member_indexes<From>{});
  } else {
    return true;
  }
}

template <class Result, class V>
concept fits_value =
    std::is_void_v<Result> || ((std::is_convertible_v<Result, V> || std::same_as<owned_t<Result>, V>) &&
                               keeps_fractions<std::remove_cvref_t<Result>, V>());

template <class F, class V, class Arg>
concept reducer_result_fits = fits_value<reducer_result_t<F, V, Arg>, V>;

template <class Zero, class V>
struct folded {
  using type = owned_t<Zero>;
};
template <class Zero, class V>
  requires(std::is_arithmetic_v<Zero> && std::is_arithmetic_v<V>)
struct folded<Zero, V> {
  using type = std::common_type_t<Zero, V>;
};

/// The type in which values of type V are folded. A literal 0 must not narrow 64-bit or fractional values.
template <class Zero, class V>
using folded_t = typename folded<Zero, V>::type;

/// A reducer's result as a V. An integer that does not fit, also inside a pair or tuple, is an error.
template <class V, class Result>
STAGEFUSE_INLINE V as_value(Result&& result) {
  using given = std::remove_cvref_t<Result>;
  if constexpr (std::integral<V> && std::integral<given> && sizeof(given) > sizeof(V)) {
    const auto narrowed = static_cast<V>(result);
    if (static_cast<given>(narrowed) != result) {
      fail({"a reducer returned ", result, ", which does not fit its ", 8 * sizeof(V),
            "-bit value; use a wider zero or value, such as std::int64_t{0}"});
    }
    return narrowed;
  } else if constexpr (tuple_shaped<V> && tuple_shaped<given>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      // NOLINTNEXTLINE(bugprone-use-after-move): each member is forwarded once
      return V(detail::as_value<member_t<I, V>>(std::get<I>(std::forward<Result>(result)))...);
    }(member_indexes<V>{});
  } else if constexpr (std::is_convertible_v<Result, V>) {
    return static_cast<V>(std::forward<Result>(result));
  } else {
    return detail::own_as<V>(std::forward<Result>(result));
  }
}

template <class V, class F, class Arg>
STAGEFUSE_INLINE void reduce_into(V& value, F& reducer, Arg&& argument) {
  using state = reducer_state_t<F, V, Arg&&>;
  using result = reducer_result_t<F, V, Arg&&>;
  if constexpr (std::is_void_v<result>) {
    detail::call(reducer, std::forward<Arg>(argument), value);
  } else if constexpr (std::same_as<result, V>) {
    value = detail::call(reducer, std::forward<Arg>(argument), static_cast<state>(value));
  } else if constexpr (std::same_as<std::remove_cvref_t<result>, V> && std::is_reference_v<result>) {
    result updated = detail::call(reducer, std::forward<Arg>(argument), static_cast<state>(value));
    if (std::addressof(updated) != std::addressof(value)) value = static_cast<result>(updated);
  } else {
    value =
        detail::as_value<V>(detail::call(reducer, std::forward<Arg>(argument), static_cast<state>(value)));
  }
}

/// A reducer for values folded as V: a narrower number is converted first, so that both arguments are alike.
template <class V, class F>
struct folding {
  template <class State, class Arg>
  STAGEFUSE_INLINE auto operator()(State&& so_far, Arg&& next) -> std::invoke_result_t<F&, State, V> {
    return reducer(std::forward<State>(so_far), static_cast<V>(next));
  }

  F reducer;
};

template <class V, class Record, class F>
using folding_t =
    std::conditional_t<std::is_arithmetic_v<V> && std::is_arithmetic_v<Record> && !std::same_as<V, Record>,
                       folding<V, F>, F>;

}  // namespace stagefuse::detail
