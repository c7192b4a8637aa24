#pragma once

// Equality and order of keys. The two sides may be different spellings of one owned type. Floats follow
// Spark SQL: the two zeros are equal, and all NaNs are equal and come last.

#include <algorithm>
#include <compare>
#include <functional>

#include <range/v3/functional/comparisons.hpp>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/core/hash.hpp>

namespace stagefuse::detail {

template <class A, class B>
std::weak_ordering compare_keys(const A& a, const B& b);

template <class A, class B>
inline bool equal_keys(const A& a, const B& b) {
  if constexpr (text_shaped<A>) {
    return std::string_view(a) == std::string_view(b);
  } else if constexpr (integer_shaped<A>) {
    return detail::as_number(a) == detail::as_number(b);
  } else if constexpr (scalar_shaped<A>) {
    return detail::compare_keys(a, b) == 0;
  } else if constexpr (optional_shaped<A>) {
    return a && b ? detail::equal_keys(*a, *b) : !a && !b;
  } else if constexpr (sequence_shaped<A>) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const typename A::value_type& x, const typename B::value_type& y) {
                        return detail::equal_keys(x, y);
                      });
  } else if constexpr (!tuple_shaped<A> && has_own_equality<A>) {
    return a == b;
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      if constexpr (few_integers<A>)
        return (unsigned{detail::equal_keys(detail::member<I>(a), detail::member<I>(b))} & ... & 1U) != 0;
      else
        return (detail::equal_keys(detail::member<I>(a), detail::member<I>(b)) && ...);
    }(member_indexes<A>{});
  }
}

template <class T>
concept has_own_order = requires(const T& value) { value < value; };

template <class T>
std::weak_ordering compare_by_less(const T& a, const T& b) {
  if (a < b) return std::weak_ordering::less;
  return b < a ? std::weak_ordering::greater : std::weak_ordering::equivalent;
}

template <class A, class B>
inline std::weak_ordering compare_keys(const A& a, const B& b) {
  if constexpr (text_shaped<A>) {
    return std::string_view(a) <=> std::string_view(b);
  } else if constexpr (word_shaped<A>) {
    return detail::ordered_bits(a) <=> detail::ordered_bits(b);
  } else if constexpr (scalar_shaped<A>) {
    const bool a_nan = is_nan(static_cast<double>(detail::as_number(a)));
    const bool b_nan = is_nan(static_cast<double>(detail::as_number(b)));
    return a_nan || b_nan ? a_nan <=> b_nan : detail::compare_by_less(a, b);
  } else if constexpr (optional_shaped<A>) {
    return a && b ? detail::compare_keys(*a, *b) : a.has_value() <=> b.has_value();
  } else if constexpr (sequence_shaped<A>) {
    for (std::size_t i = 0; i < a.size() && i < b.size(); ++i) {
      const auto order = detail::compare_keys<typename A::value_type, typename B::value_type>(a[i], b[i]);
      if (order != 0) return order;
    }
    return a.size() <=> b.size();
  } else if constexpr (!tuple_shaped<A> && has_own_order<A>) {
    return detail::compare_by_less(a, b);
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      auto order = std::weak_ordering::equivalent;
      (void)(((order = detail::compare_keys(detail::member<I>(a), detail::member<I>(b))) == 0) && ...);
      return order;
    }(member_indexes<A>{});
  }
}

/// It has a `<` that is not const, or only a `>`. To compare members instead would overrule that.
template <class T>
concept has_other_order =
    !has_own_order<T> && (requires(T& value) { value < value; } || requires(T& value) { value > value; });

struct users_ordered_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (has_own_order<T>)
      return verdict::yes;
    else
      return plain_aggregate<T> && !has_other_order<T> ? verdict::ask_parts : verdict::no;
  }
};

template <class T>
concept ordered = holds_throughout<key_rule_with<users_ordered_rule>, T>();

/// Whether keys that are equal are sure to sort together: not if a user's `==` meets an order that is not
/// theirs.
template <bool NaturalOrder>
struct sorts_equals_together_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (text_shaped<T> || scalar_shaped<T>)
      return verdict::yes;
    else if constexpr (standard_composite<T>)
      return verdict::ask_parts;
    else if constexpr (has_own_equality<T>)
      return NaturalOrder && has_own_order<T> ? verdict::yes : verdict::no;
    else
      return plain_aggregate<T> ? verdict::ask_parts : verdict::yes;
  }
};

template <bool Descending>
struct natural_order {
  static constexpr bool descending = Descending;

  template <class A, class B>
  STAGEFUSE_INLINE bool operator()(const A& a, const B& b) const {
    if constexpr (std::is_integral_v<A>)
      return Descending ? b < a : a < b;
    else
      return Descending ? detail::compare_keys(a, b) > 0 : detail::compare_keys(a, b) < 0;
  }
};

/// For any other type, std::less<K> may be the user's own specialisation.
template <class K>
concept standard_key = text_shaped<K> || scalar_shaped<K> || standard_composite<K>;

template <class Order, class K>
concept means_ascending = one_of<Order, std::less<>, std::ranges::less, ::ranges::less> ||
                          (standard_key<K> && std::same_as<Order, std::less<K>>);
template <class Order, class K>
concept means_descending = (one_of<Order, std::greater<>, std::ranges::greater, ::ranges::greater> &&
                            (standard_key<K> || !has_other_order<K>)) ||
                           (standard_key<K> && std::same_as<Order, std::greater<K>>);

// std::less would fail inside a pair's operator rather than say no, so it is never asked.
template <class Order, class K>
concept orders = ((means_ascending<Order, K> || means_descending<Order, K>) && ordered<K>) ||
                 (!means_ascending<Order, K> && !means_descending<Order, K> &&
                  std::is_invocable_r_v<bool, Order&, const K&, const K&>);

template <class Order>
concept is_natural = one_of<Order, natural_order<false>, natural_order<true>>;

template <class Order, class K>
concept sorts_equals_together = holds_throughout<sorts_equals_together_rule<is_natural<Order>>, K>();

/// The comparator to use for keys of type K. The standard ones become ours, which also order NaNs and plain
/// aggregates, and which a sort can recognise.
template <class K, class Order>
auto order_for(Order order) {
  if constexpr (means_ascending<Order, K>)
    return natural_order<false>{};
  else if constexpr (means_descending<Order, K>)
    return natural_order<true>{};
  else if constexpr (std::is_member_pointer_v<Order>)
    return std::mem_fn(order);
  else
    return order;
}

}  // namespace stagefuse::detail
