#pragma once

// What a record is made of. Owning, hashing, comparing and serializing all recurse over these few shapes.

#include <array>
#include <bit>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/pfr/core.hpp>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse::detail {

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Args>
inline constexpr bool is_instance<Template<Args...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t N>
inline constexpr bool is_std_array<std::array<T, N>> = true;

template <class T, class... Choices>
concept one_of = (std::same_as<T, Choices> || ...);

template <class T>
concept text_shaped = one_of<T, std::string, std::string_view, const char*, char*>;
template <class T>
concept pair_shaped = is_instance<T, std::pair>;
template <class T>
concept tuple_shaped = pair_shaped<T> || is_instance<T, std::tuple>;
template <class T>
concept optional_shaped = is_instance<T, std::optional>;
template <class T>
concept vector_shaped = is_instance<T, std::vector>;
template <class T>
concept sequence_shaped = vector_shaped<T> || is_std_array<T>;

// Scalars: values that one number stands for, in equality and in order.

template <class T>
concept enum_with_own_operators = requires(T a) { operator==(a, a); } || requires(T a) { operator<(a, a); } ||
                                  requires(T a) { operator<=>(a, a); };

template <class T>
constexpr auto as_number(const T& value) noexcept {
  namespace chrono = std::chrono;
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    if constexpr (!enum_with_own_operators<T>) return static_cast<std::underlying_type_t<T>>(value);
  } else if constexpr (is_instance<T, chrono::duration>) {
    return value.count();
  } else if constexpr (is_instance<T, chrono::time_point>) {
    return value.time_since_epoch().count();
  } else if constexpr (is_instance<T, chrono::hh_mm_ss>) {
    return value.to_duration().count();
  } else if constexpr (std::same_as<T, chrono::year>) {
    return static_cast<int>(value);
  } else if constexpr (one_of<T, chrono::month, chrono::day>) {
    return static_cast<int>(static_cast<unsigned>(value));
  } else if constexpr (std::same_as<T, chrono::weekday>) {
    return value.c_encoding();
  } else if constexpr (std::same_as<T, chrono::year_month>) {
    return as_number(value.year()) * 256 + as_number(value.month());
  } else if constexpr (std::same_as<T, chrono::month_day>) {
    return as_number(value.month()) * 256 + as_number(value.day());
  } else if constexpr (std::same_as<T, chrono::year_month_day>) {
    return as_number(value.year() / value.month()) * 256 + as_number(value.day());
  }
}

template <class T>
concept scalar_shaped = std::is_arithmetic_v<decltype(detail::as_number(std::declval<const T&>()))>;

/// A scalar that `ordered_bits` holds without loss.
template <class T>
concept word_shaped = scalar_shaped<T> && sizeof(detail::as_number(std::declval<const T&>())) <= 8;

/// A scalar that equals another exactly when their numbers have the same bits, as floats do not.
template <class T>
concept integer_shaped =
    word_shaped<T> && std::integral<decltype(detail::as_number(std::declval<const T&>()))>;

/// Tested on the bits, since -ffast-math makes std::isnan false.
STAGEFUSE_INLINE bool is_nan(double value) noexcept {
  return std::bit_cast<std::uint64_t>(value) << 1 > std::uint64_t{0x7ff} << 53;
}

/// An unsigned word that orders as the scalar does. Both zeros are one value, and so are all NaNs, the last.
template <scalar_shaped T>
STAGEFUSE_INLINE std::uint64_t ordered_bits(const T& value) noexcept {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  const auto number = detail::as_number(value);
  if constexpr (std::is_floating_point_v<decltype(number)>) {
    const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(number));
    if (is_nan(static_cast<double>(number))) return ~std::uint64_t{0};
    return (bits & sign) != 0 ? 0 - bits : bits | sign;
  } else {
    return static_cast<std::uint64_t>(number) ^ (std::is_signed_v<decltype(number)> ? sign : 0);
  }
}

// Plain aggregates. Boost.PFR stops the build on a base class or a C array, so those are ruled out first.

template <class Derived>
struct any_base_of {
  template <class Base>
    requires(std::is_base_of_v<Base, Derived> && !std::same_as<Base, Derived>)
  operator Base() const;
};

template <class Aggregate>
struct any_member_of {
  template <class Member>
    requires(!std::same_as<Member, Aggregate>)
  operator Member() const;
};

template <class T>
concept begins_with_base = requires(void (*take)(T)) { take({any_base_of<T>{}}); } &&
                           !requires(void (*take)(T)) { take({any_base_of<void>{}}); };

// Parentheses, unlike braces, do not spread initialisers over the elements of an array.
template <class T, std::size_t... I>
constexpr bool takes_one_initialiser_each(std::index_sequence<I...>) {
  return std::is_constructible_v<T, decltype((void)I, any_member_of<T>{})...>;
}

template <class T>
concept plain_aggregate =
    std::is_class_v<T> && std::is_aggregate_v<T> && !is_std_array<T> && !begins_with_base<T> &&
    takes_one_initialiser_each<T>(std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});

template <class T>
concept has_members = tuple_shaped<T> || plain_aggregate<T>;

/// Something that std::get and std::apply accept.
template <has_members T>
constexpr decltype(auto) members_of(const T& record) noexcept {
  if constexpr (tuple_shaped<T>) {
    return record;
  } else {
    return boost::pfr::structure_tie(record);
  }
}

template <class T>
using members_t = std::remove_cvref_t<decltype(detail::members_of(std::declval<const T&>()))>;
template <class T>
inline constexpr std::size_t member_count = std::tuple_size_v<members_t<T>>;
template <class T>
using member_indexes = std::make_index_sequence<member_count<T>>;
template <std::size_t I, class T>
using member_t = std::remove_cvref_t<std::tuple_element_t<I, members_t<T>>>;

/// Member `I`, movable if the record is.
template <std::size_t I, class R>
STAGEFUSE_INLINE constexpr decltype(auto) member(R&& record) noexcept {
  if constexpr (tuple_shaped<std::remove_cvref_t<R>>) {
    return std::get<I>(std::forward<R>(record));
  } else if constexpr (std::is_lvalue_reference_v<R>) {
    return boost::pfr::get<I>(record);
  } else {
    return std::move(boost::pfr::get<I>(record));
  }
}

/// A rule's answer for one type: it holds, it fails, or it holds if it does for every part.
enum class verdict : std::uint8_t { yes, no, ask_parts };

/// Whether `Rule::judge<U>()` accepts T, looking through members and elements as it asks. `Outer` lists the
/// enclosing types, so that a type which contains itself ends the search.
template <class Rule, class T, class... Outer>
consteval bool holds_throughout() {
  if constexpr (one_of<T, Outer...>) {
    return true;
  } else if constexpr (Rule::template judge<T>() != verdict::ask_parts) {
    return Rule::template judge<T>() == verdict::yes;
  } else if constexpr (has_members<T>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (holds_throughout<Rule, member_t<I, T>, T, Outer...>() && ...);
    }(member_indexes<T>{});
  } else {
    return holds_throughout<Rule, std::remove_cv_t<typename T::value_type>, T, Outer...>();
  }
}

template <class T>
concept standard_composite = tuple_shaped<T> || optional_shaped<T> || sequence_shaped<T>;

/// What rules about keys share. `UsersRule` decides for the types that are not the standard library's.
template <class UsersRule>
struct key_rule_with {
  template <class T>
  static consteval verdict judge() {
    if constexpr (text_shaped<T> || scalar_shaped<T>)
      return verdict::yes;
    else if constexpr (std::is_pointer_v<T> || requires { typename T::element_type; })
      return verdict::no;
    else if constexpr (standard_composite<T>)
      return verdict::ask_parts;
    else
      return UsersRule::template judge<T>();
  }
};

/// A class with parts that we can name: a composite, a plain aggregate or a container.
template <class T>
concept has_parts = standard_composite<T> || plain_aggregate<T> || requires(T& container) {
  typename T::value_type;
  container.begin();
};

template <class... Sought>
struct free_of_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (one_of<T, Sought...>)
      return verdict::no;
    else
      return standard_composite<T> ? verdict::ask_parts : verdict::yes;
  }
};

/// Whether a record is one of `Sought`, or has one inside its pairs, tuples, optionals, arrays or vectors.
template <class R, class... Sought>
concept holds = !holds_throughout<free_of_rule<Sought...>, std::remove_cvref_t<R>>();

struct copyable_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (!std::is_copy_constructible_v<T>)
      return verdict::no;
    else if constexpr (std::is_trivially_copy_constructible_v<T>)
      return verdict::yes;
    else
      return has_parts<T> ? verdict::ask_parts : verdict::yes;
  }
};

/// Unlike std::copy_constructible, false for a vector of unique_ptr.
template <class T>
concept copyable = holds_throughout<copyable_rule, T>();

}  // namespace stagefuse::detail
