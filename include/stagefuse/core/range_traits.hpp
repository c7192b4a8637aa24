#pragma once

// range-v3 and the standard library each reject some of the other's views (a 64-bit iota, for one), so a
// range here is whatever either accepts.

#include <iterator>
#include <ranges>
#include <type_traits>

#include <range/v3/range/concepts.hpp>

#include <stagefuse/core/anatomy.hpp>

namespace stagefuse::detail {

template <class R>
concept any_range = std::ranges::input_range<R> || ::ranges::input_range<R>;
template <class R>
concept multi_pass_range = std::ranges::forward_range<R> || ::ranges::forward_range<R>;
template <class R>
concept indexed_range = std::ranges::random_access_range<R> || ::ranges::random_access_range<R>;
template <class R>
concept any_view = std::ranges::enable_view<R> || ::ranges::enable_view<R> ||
                   (std::is_class_v<R> && std::ranges::enable_borrowed_range<R>);

template <class R>
STAGEFUSE_INLINE auto begin_of(R& range) {
  using std::begin;
  if constexpr (requires { range.begin(); })
    return range.begin();
  else
    return begin(range);
}

template <class R>
auto end_of(R& range) {
  using std::end;
  return end(range);
}

template <class R>
using iterator_t = decltype(detail::begin_of(std::declval<R&>()));
template <class R>
using sentinel_t = decltype(detail::end_of(std::declval<R&>()));

template <class R>
inline constexpr bool is_elements_view = false;
template <class V, std::size_t N>
inline constexpr bool is_elements_view<std::ranges::elements_view<V, N>> = true;

/// Standard adaptors that keep an endless range endless, though their own sentinels hide it.
template <class R>
concept pass_through_view =
    is_elements_view<R> || is_instance<R, std::ranges::transform_view> ||
    is_instance<R, std::ranges::filter_view> || is_instance<R, std::ranges::drop_view> ||
    is_instance<R, std::ranges::drop_while_view> || is_instance<R, std::ranges::join_view> ||
    is_instance<R, std::ranges::owning_view>;

template <class R>
consteval bool is_endless() {
  if constexpr (pass_through_view<R>)
    return is_endless<std::remove_cvref_t<decltype(std::declval<R>().base())>>();
  else
    return std::same_as<sentinel_t<R>, std::unreachable_sentinel_t> ||
           ::ranges::is_infinite<std::remove_cv_t<R>>::value;
}

/// How an expression of type T travels as a record: movable if it is ours to take, else read-only.
template <class T>
using pushed_t =
    std::conditional_t<std::is_lvalue_reference_v<T> || std::is_const_v<std::remove_reference_t<T>>,
                       const std::remove_reference_t<T>&, std::remove_reference_t<T>&&>;

template <class T>
using read_only_t = const std::remove_reference_t<T>&;

/// A temporary that certainly owns its elements. Any other range may refer to data that is not ours to move.
template <class R>
concept expiring_container =
    !std::is_lvalue_reference_v<R> && (is_std_array<std::remove_reference_t<R>> ||
                                       requires { typename std::remove_reference_t<R>::allocator_type; });

template <class T>
concept map_entry = pair_shaped<T> && std::is_const_v<typename T::first_type> && copyable<T>;

/// The element at `position` of a range of type R, with proxies turned into values.
template <class R, class Iterator>
STAGEFUSE_INLINE decltype(auto) element_at(Iterator& position) {
  using reference = decltype(*position);
  using value = std::iter_value_t<Iterator>;
  if constexpr (!std::is_reference_v<reference> && !std::same_as<reference, value>) {
    if constexpr (pair_shaped<value>) {
      // By members, since range-v3's zipped pairs offer two conversions and GCC warns of the choice.
      auto proxy = *position;
      return value(std::forward<decltype(proxy.first)>(proxy.first),
                   std::forward<decltype(proxy.second)>(proxy.second));
    } else {
      return static_cast<value>(*position);
    }
  } else if constexpr (!std::is_reference_v<reference>) {
    return *position;
  } else if constexpr (map_entry<value>) {
    // A function that asked for a pair<K, V> would get a temporary, and any view that it returned would
    // dangle.
    return std::pair<std::remove_const_t<typename value::first_type>, typename value::second_type>(*position);
  } else if constexpr (expiring_container<R>) {
    return std::move(*position);
  } else {
    return *position;
  }
}

template <class R>
using element_t = pushed_t<decltype(detail::element_at<R>(std::declval<iterator_t<R>&>()))>;

}  // namespace stagefuse::detail
