#pragma once

// Compile-time checks of an operator's arguments. They are macros because a static_assert takes only a
// literal, and each message must name its operator. They chain like `else if`, before a block that is
// compiled only if all of them hold; so misuse gives one error, with nothing after it.

#include <cstddef>

#include <stagefuse/core/compare.hpp>
#include <stagefuse/core/hash.hpp>
#include <stagefuse/core/own.hpp>
#include <stagefuse/core/reducer.hpp>

namespace stagefuse::detail {

/// What a rejected operator yields. It absorbs later operators, and the usual uses of a result.
struct misuse {
  template <class T>
  operator T() const;
  const misuse* begin() const;
  const misuse* end() const;
  std::size_t size() const;
};

// Keeps the compiler from explaining the failed concept, in dozens of lines, under our one.
template <bool Condition>
inline constexpr bool requirement_met = Condition;

template <class P>
using reference_t = typename P::reference;
template <class P>
using record_t = owned_t<reference_t<P>>;
template <class P>
using key_of = typename record_t<P>::first_type;
template <class P>
using value_of = typename record_t<P>::second_type;
template <class P>
using key_reference_t = pushed_t<decltype(std::get<0>(std::declval<reference_t<P>>()))>;
template <class P>
using value_reference_t = pushed_t<decltype(std::get<1>(std::declval<reference_t<P>>()))>;

template <class First, class Second>
using pair_of = std::pair<std::remove_cvref_t<First>, std::remove_cvref_t<Second>>;

}  // namespace stagefuse::detail

#define STAGEFUSE_REQUIRE(name, text, ...)                                                            \
  if constexpr (!(__VA_ARGS__)) {                                                                     \
    static_assert(::stagefuse::detail::requirement_met<(__VA_ARGS__)>, "stagefuse: " name ": " text); \
    return ::stagefuse::detail::misuse{};                                                             \
  } else

#define STAGEFUSE_REQUIRE_CALLABLE(name, F, ...)                                                   \
  STAGEFUSE_REQUIRE(name,                                                                          \
                    "the function cannot take the record; give it one parameter of the record's "  \
                    "type (std::string_view for text), or one for each member of a pair or tuple", \
                    detail::callable<F, __VA_ARGS__>)

#define STAGEFUSE_REQUIRE_PAIRS(name, P)                                                                    \
  STAGEFUSE_REQUIRE(name, "needs std::pair records; first map each to std::pair{key, value}, or use keyBy", \
                    detail::pair_shaped<detail::record_t<P>>)

#define STAGEFUSE_REQUIRE_OWNABLE(name, ...)                                                              \
  STAGEFUSE_REQUIRE(name,                                                                                 \
                    "keeps the record, which holds a view or pointer that would dangle; use an owning "   \
                    "member such as std::string or std::vector, or a pair or tuple of string views",      \
                    detail::self_contained<detail::owned_t<__VA_ARGS__>>)                                 \
  STAGEFUSE_REQUIRE(name,                                                                                 \
                    "keeps the record, which is borrowed here and cannot be copied; create it in a map, " \
                    "or hold it by std::shared_ptr",                                                      \
                    detail::transferable<__VA_ARGS__>)

#define STAGEFUSE_REQUIRE_HASH(name, ...)                                                                \
  STAGEFUSE_REQUIRE(name,                                                                                \
                    "the key needs a hash and ==; give it both (for a struct with its own ==: template " \
                    "<> struct std::hash<Key> : stagefuse::memberwise_hash {};), or use a plain struct", \
                    detail::hashable<__VA_ARGS__>&& detail::copyable<__VA_ARGS__>)

#define STAGEFUSE_REQUIRE_ORDER(name, ...)                                                                 \
  STAGEFUSE_REQUIRE(name,                                                                                  \
                    "the key needs an order; give it operator<, or pass a comparator that takes two keys", \
                    detail::orders<__VA_ARGS__>)

#define STAGEFUSE_REQUIRE_KEYED(name, P)                  \
  STAGEFUSE_REQUIRE_PAIRS(name, P)                        \
  STAGEFUSE_REQUIRE_OWNABLE(name, detail::reference_t<P>) \
  STAGEFUSE_REQUIRE_HASH(name, detail::key_of<P>)

#define STAGEFUSE_REQUIRE_SAME_KEYS(name, P, Q)                                                  \
  STAGEFUSE_REQUIRE_KEYED(name, P)                                                               \
  STAGEFUSE_REQUIRE_KEYED(name, Q)                                                               \
  STAGEFUSE_REQUIRE(name, "both sides need the same key type; convert one side's keys with map", \
                    std::same_as<detail::key_of<P>, detail::key_of<Q>>)

#define STAGEFUSE_REQUIRE_SAME_RECORDS(name, P, Q)                                           \
  STAGEFUSE_REQUIRE(name, "both sides need the same record type; convert one side with map", \
                    std::same_as<detail::record_t<P>, detail::record_t<Q>>)

#define STAGEFUSE_REQUIRE_COPYABLE(name, ...)                                                           \
  STAGEFUSE_REQUIRE(name,                                                                               \
                    "uses a record more than once, so it must be copyable; hold it by std::shared_ptr", \
                    detail::copyable<detail::owned_t<__VA_ARGS__>>)

#define STAGEFUSE_REQUIRE_REDUCER(name, F, V, ...)                                                          \
  STAGEFUSE_REQUIRE(name,                                                                                   \
                    "the reducer cannot take these values; write it as (Value so_far, Next next) -> Value", \
                    detail::reducer_takes<F, V, __VA_ARGS__>)                                               \
  STAGEFUSE_REQUIRE(name,                                                                                   \
                    "the reducer returns nothing and may update a copy, which would lose data; take the "   \
                    "first parameter as Value&, or return the new value",                                   \
                    detail::reducer_updates_in_place<F, V, __VA_ARGS__>)                                    \
  STAGEFUSE_REQUIRE(name,                                                                                   \
                    "the reducer's result is not of the value's type, which would lose data; make the "     \
                    "two agree, as by starting from 0.0 rather than 0",                                     \
                    detail::reducer_result_fits<F, V, __VA_ARGS__>)
