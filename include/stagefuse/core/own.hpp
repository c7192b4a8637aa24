#pragma once

// A record may borrow while it is pushed through a stage. Wherever it is kept, it becomes its `owned_t`.

#include <functional>
#include <variant>

#include <boost/hana/accessors.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/second.hpp>
#include <boost/hana/unpack.hpp>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/core/pointer_free.hpp>
#include <stagefuse/core/range_traits.hpp>

namespace stagefuse::detail {

template <class T>
struct owned {
  using type = T;
};

template <class T>
using owned_t = typename owned<std::remove_cvref_t<T>>::type;

template <text_shaped T>
struct owned<T> {
  using type = std::string;
};
template <class A, class B>
struct owned<std::pair<A, B>> {
  using type = std::pair<owned_t<A>, owned_t<B>>;
};
template <class... Ts>
struct owned<std::tuple<Ts...>> {
  using type = std::tuple<owned_t<Ts>...>;
};
template <class T, std::size_t N>
struct owned<std::array<T, N>> {
  using type = std::array<owned_t<T>, N>;
};
template <class T>
struct owned<std::optional<T>> {
  using type = std::optional<owned_t<T>>;
};
template <class T>
struct owned<std::vector<T>> {
  using type = std::vector<owned_t<T>>;
};

template <class T>
inline constexpr bool is_variant_of_owners = true;

template <class T>
concept evident_borrow = std::is_pointer_v<T> || any_view<T>;

/// Looks at the members that a Hana struct names.
template <class T>
consteval bool named_members_own() {
  const auto look = [](auto... named) {
    return std::bool_constant<(
        !evident_borrow<std::remove_cvref_t<decltype(boost::hana::second(named)(std::declval<T&>()))>> &&
        ...)>{};
  };
  return decltype(boost::hana::unpack(boost::hana::accessors<T>(), look))::value;
}

struct self_contained_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (std::is_pointer_v<T>)
      return std::is_function_v<std::remove_pointer_t<T>> ? verdict::yes : verdict::no;
    else if constexpr (!std::is_class_v<T> || std::same_as<T, std::string>)
      return verdict::yes;
    else if constexpr (is_instance<T, std::reference_wrapper>)
      return verdict::no;
    else if constexpr (is_instance<T, std::variant>)
      return is_variant_of_owners<T> ? verdict::yes : verdict::no;
    else if constexpr (standard_composite<T>)
      return verdict::ask_parts;
    else if constexpr (any_view<T>)
      return verdict::no;
    else if constexpr (packed_record<T>)
      return verdict::yes;
    else if constexpr (boost::hana::Struct<T>::value && !plain_aggregate<T>)
      return named_members_own<T>() ? verdict::yes : verdict::no;
    else
      return has_parts<T> ? verdict::ask_parts : verdict::yes;
  }
};

template <class... Ts>
inline constexpr bool is_variant_of_owners<std::variant<Ts...>> = (!evident_borrow<Ts> && ...);

/// No view, span or raw pointer anywhere that we can see.
template <class T>
concept self_contained = holds_throughout<self_contained_rule, T>();

/// Whether an expression of type R can give up, or copy, what it holds.
template <class R>
concept transferable =
    (std::is_rvalue_reference_v<pushed_t<R>> && std::is_move_constructible_v<owned_t<R>>) ||
    copyable<owned_t<R>>;

/// Converts to T, which is `owned_t` of the value or of another spelling of the same record.
template <class T, class Value>
STAGEFUSE_INLINE decltype(auto) own_as(Value&& value);

template <class T, class Value, std::size_t... I>
STAGEFUSE_INLINE T own_members(Value&& value, std::index_sequence<I...>) {
  // NOLINTNEXTLINE(bugprone-use-after-move): each member is forwarded once
  return T{detail::own_as<std::tuple_element_t<I, T>>(std::get<I>(std::forward<Value>(value)))...};
}

template <class T, class Value>
T own_elements(Value&& range) {
  T result;
  if constexpr (requires { range.size(); }) result.reserve(range.size());
  const auto last = detail::end_of(range);
  for (auto position = detail::begin_of(range); position != last; ++position) {
    result.push_back(detail::own_as<typename T::value_type>(detail::element_at<Value>(position)));
  }
  return result;
}

template <class T, class Value>
STAGEFUSE_INLINE decltype(auto) own_as(Value&& value) {
  if constexpr (std::same_as<std::remove_cvref_t<Value>, T>) {
    return std::forward<Value>(value);
  } else if constexpr (tuple_shaped<T> || is_std_array<T>) {
    return detail::own_members<T>(std::forward<Value>(value),
                                  std::make_index_sequence<std::tuple_size_v<T>>{});
  } else if constexpr (optional_shaped<T>) {
    return value ? T(detail::own_as<typename T::value_type>(*std::forward<Value>(value))) : T();
  } else if constexpr (vector_shaped<T>) {
    return detail::own_elements<T>(std::forward<Value>(value));
  } else {
    return T(std::forward<Value>(value));
  }
}

/// The value as its `owned_t`. One that already is passes through as a reference, and is not copied.
template <class Value>
STAGEFUSE_INLINE decltype(auto) own(Value&& value) {
  return detail::own_as<owned_t<Value>>(std::forward<Value>(value));
}

/// The type that `own` gives for a record pushed as R.
template <class R>
using kept_t = decltype(detail::own(std::declval<R>()));

}  // namespace stagefuse::detail
