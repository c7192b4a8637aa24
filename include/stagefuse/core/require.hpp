#pragma once

// Compile-time checks of an operator's arguments. The two macros at the end chain like `else if`, before a
// block that is compiled only if all of them hold; so misuse gives one error, with nothing after it.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>

#include <stagefuse/core/compare.hpp>
#include <stagefuse/core/hash.hpp>
#include <stagefuse/core/own.hpp>
#include <stagefuse/core/reducer.hpp>

namespace stagefuse::detail {

/// What a rejected operator yields. It absorbs later operators, and the usual uses of a result. Nothing here
/// is defined, since a program that gets this far is never linked.
struct misuse {
  misuse();

  // Leaving these out keeps an assignment to a string or a vector from being ambiguous.
  template <class T>
    requires(!std::is_pointer_v<T> && !std::same_as<T, char> && !is_instance<T, std::initializer_list>)
  operator T() const;

  const misuse* begin() const;
  const misuse* end() const;
  std::size_t size() const;
  bool empty() const;
  const misuse& front() const;
  const misuse& back() const;
  const misuse& at(const auto&) const;
  const misuse& operator[](const auto&) const;
  const misuse& operator*() const;
  bool operator==(const auto&) const;

  const misuse& first;
  const misuse& second;
};

std::ostream& operator<<(std::ostream&, const std::same_as<misuse> auto&);

// Keeps the compiler from explaining the failed concept, in dozens of lines, under our one.
template <bool Condition>
inline constexpr bool requirement_met = Condition;

template <class P>
using reference_t = typename P::reference;
template <class P>
using record_t = owned_t<reference_t<P>>;
// Clang substitutes another side's types before any check has run, so these must exist for any record.
template <class P>
using pair_record_t = std::conditional_t<pair_shaped<record_t<P>>, record_t<P>, std::pair<misuse, misuse>>;
template <class P>
using key_of = typename pair_record_t<P>::first_type;
template <class P>
using value_of = typename pair_record_t<P>::second_type;
template <std::size_t I, class In>
using member_reference_t = pushed_t<decltype(std::get<I>(std::declval<In>()))>;
template <class In>
using first_t = member_reference_t<0, In>;
template <class In>
using second_t = member_reference_t<1, In>;
template <class P>
using key_reference_t = first_t<reference_t<P>>;
template <class P>
using value_reference_t = second_t<reference_t<P>>;

template <class First, class Second>
using pair_of = std::pair<std::remove_cvref_t<First>, std::remove_cvref_t<Second>>;

/// The ways to miss a requirement that several operators share. STAGEFUSE_NEEDS has the words for each.
enum class unmet : std::uint8_t {
  nothing,
  reported_earlier,
  callable,
  pairs,
  numbers,
  self_contained,
  transferable,
  copyable,
  hash,
  order,
  same_keys,
  same_records,
  key_argument,
  partitioner,
  reducer_parameters,
  reducer_update,
  reducer_result,
};

template <unmet Found, unmet Requirement>
inline constexpr bool meets = Found != Requirement;

consteval unmet unless(bool met, unmet requirement) { return met ? unmet::nothing : requirement; }

consteval unmet first_of(std::initializer_list<unmet> findings) {
  for (const unmet found : findings) {
    if (found != unmet::nothing) return found;
  }
  return unmet::nothing;
}

namespace needs {

/// None of these pipelines comes from a rejected operator.
template <class... Ps>
consteval unmet accepted() {
  return unless((!std::same_as<std::remove_cvref_t<reference_t<Ps>>, misuse> && ...),
                unmet::reported_earlier);
}

template <class F, class R, class... Leading>
consteval unmet callable() {
  return unless(detail::callable<F, R, Leading...>, unmet::callable);
}

template <class P>
consteval unmet pairs() {
  return first_of({accepted<P>(), unless(pair_shaped<record_t<P>>, unmet::pairs)});
}

template <class P>
consteval unmet numbers() {
  return unless(std::is_arithmetic_v<record_t<P>>, unmet::numbers);
}

template <class R>
consteval unmet ownable() {
  return first_of({unless(self_contained<owned_t<R>>, unmet::self_contained),
                   unless(transferable<R>, unmet::transferable)});
}

template <class R>
consteval unmet copyable() {
  return unless(detail::copyable<owned_t<R>>, unmet::copyable);
}

template <class K>
consteval unmet hashed() {
  return unless(hashable<K> && detail::copyable<K>, unmet::hash);
}

template <class Order, class K>
consteval unmet ordered() {
  return unless(orders<Order, K>, unmet::order);
}

template <class P>
consteval unmet keyed() {
  return first_of({pairs<P>(), ownable<reference_t<P>>(), hashed<key_of<P>>()});
}

template <class P, class Q>
consteval unmet same_keys() {
  return first_of({keyed<P>(), keyed<Q>(), unless(std::same_as<key_of<P>, key_of<Q>>, unmet::same_keys)});
}

template <class P, class Q>
consteval unmet same_records() {
  return first_of({accepted<Q>(), unless(std::same_as<record_t<P>, record_t<Q>>, unmet::same_records)});
}

template <class F, class V, class Arg>
consteval unmet reducer() {
  if constexpr (!reducer_takes<F, V, Arg>) {
    return unmet::reducer_parameters;
  } else {
    return first_of({unless(reducer_updates_in_place<F, V, Arg>, unmet::reducer_update),
                     unless(reducer_result_fits<F, V, Arg>, unmet::reducer_result)});
  }
}

}  // namespace needs
}  // namespace stagefuse::detail

// These are macros because a static_assert takes only a literal, and each message must name its operator.
// Neither is built on another macro, since GCC spends six lines of an error on each level of expansion.

/// A requirement of one operator alone.
#define STAGEFUSE_REQUIRE(name, text, ...)                                               \
  if constexpr (!(__VA_ARGS__)) {                                                        \
    static_assert(detail::requirement_met<(__VA_ARGS__)>, "stagefuse: " name ": " text); \
    return detail::misuse();                                                             \
  } else

/// A shared requirement from `needs`, as in STAGEFUSE_NEEDS("groupByKey", keyed<P>).
#define STAGEFUSE_NEEDS(name, ...)                                                                           \
  if constexpr (detail::needs::__VA_ARGS__() != detail::unmet::nothing) {                                    \
    using detail::meets, detail::unmet;                                                                      \
    constexpr unmet found = detail::needs::__VA_ARGS__();                                                    \
    static_assert(                                                                                           \
        meets<found, unmet::callable>,                                                                       \
        "stagefuse: " name                                                                                   \
        ": the function cannot take the record; give it one parameter of the record's type "                 \
        "(std::string_view for text), or one for each member of a pair or tuple, by value or const&");       \
    static_assert(meets<found, unmet::pairs>,                                                                \
                  "stagefuse: " name                                                                         \
                  ": needs std::pair records; first map each to std::pair{key, value}, or use keyBy");       \
    static_assert(meets<found, unmet::numbers>,                                                              \
                  "stagefuse: " name                                                                         \
                  ": needs records that are numbers; first map each to one, or use values or reduce");       \
    static_assert(meets<found, unmet::self_contained>,                                                       \
                  "stagefuse: " name                                                                         \
                  ": keeps the record, which holds a view or pointer that would dangle; use an owning "      \
                  "member such as std::string or std::vector, or a pair or tuple of string views");          \
    static_assert(meets<found, unmet::transferable>,                                                         \
                  "stagefuse: " name                                                                         \
                  ": keeps the record, which is borrowed here and cannot be copied; create it in a map, or " \
                  "hold it by std::shared_ptr");                                                             \
    static_assert(meets<found, unmet::copyable>,                                                             \
                  "stagefuse: " name                                                                         \
                  ": uses a record more than once, so it must be copyable; hold it by std::shared_ptr");     \
    static_assert(meets<found, unmet::hash>,                                                                 \
                  "stagefuse: " name                                                                         \
                  ": the key needs a hash and ==; give it both (for a struct with its own ==: template <> "  \
                  "struct std::hash<Key> : stagefuse::memberwise_hash {};), or use a plain struct");         \
    static_assert(                                                                                           \
        meets<found, unmet::order>,                                                                          \
        "stagefuse: " name                                                                                   \
        ": the key needs an order; give it operator< (const), or pass a comparator that takes two keys");    \
    static_assert(meets<found, unmet::same_keys>,                                                            \
                  "stagefuse: " name                                                                         \
                  ": both sides need the same key type; convert one side's keys with map");                  \
    static_assert(meets<found, unmet::same_records>,                                                         \
                  "stagefuse: " name ": both sides need the same record type; convert one side with map");   \
    static_assert(meets<found, unmet::key_argument>,                                                         \
                  "stagefuse: " name                                                                         \
                  ": the argument is not of the records' key type; pass a value of that type");              \
    static_assert(meets<found, unmet::partitioner>,                                                          \
                  "stagefuse: " name                                                                         \
                  ": the custom_partitioner cannot place this key; write it as (const Key&) -> integer");    \
    static_assert(meets<found, unmet::reducer_parameters>,                                                   \
                  "stagefuse: " name                                                                         \
                  ": the reducer cannot take these values; write it as (Value so_far, Next next) -> Value"); \
    static_assert(meets<found, unmet::reducer_update>,                                                       \
                  "stagefuse: " name                                                                         \
                  ": the reducer returns nothing and may update a copy, which would lose data; take the "    \
                  "first parameter as Value&, or return the new value");                                     \
    static_assert(meets<found, unmet::reducer_result>,                                                       \
                  "stagefuse: " name                                                                         \
                  ": the reducer's result is not of the value's type, which would lose data; make the two "  \
                  "agree, as by starting from 0.0 rather than 0");                                           \
    return detail::misuse();                                                                                 \
  } else
