#pragma once

// A key in natural order, spelled as a sequence of 64-bit digits that compare as it does. No key's digits
// begin another's, so keys that agree up to the last digit of one are equal.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <stagefuse/core/compare.hpp>

namespace stagefuse::detail {

struct digits_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (text_shaped<T> || word_shaped<T>)
      return verdict::yes;
    else if constexpr (tuple_shaped<T>)
      return member_count<T> > 0 ? verdict::ask_parts : verdict::no;
    else if constexpr (optional_shaped<T>)
      return verdict::ask_parts;
    else if constexpr (plain_aggregate<T> && !has_own_order<T>)
      return member_count<T> > 0 ? verdict::ask_parts : verdict::no;
    else
      return verdict::no;
  }
};

/// Keys of type K can be sorted in this order by their digits, without comparisons.
template <class K, class Order>
concept sorts_by_digits = is_natural<Order> && holds_throughout<digits_rule, K>();

/// A digit of text is seven bytes, and then how many of them are real, or 8 if more follow.
inline constexpr std::size_t bytes_per_digit = 7;

template <class T>
STAGEFUSE_INLINE std::size_t digit_count(const T& key);
template <class T>
STAGEFUSE_INLINE std::uint64_t digit_at(const T& key, std::size_t index);

template <class T, std::size_t... I>
STAGEFUSE_INLINE std::size_t member_digit_count(const T& key, std::index_sequence<I...>) {
  return (detail::digit_count(detail::member<I>(key)) + ...);
}

template <std::size_t I, class T>
STAGEFUSE_INLINE std::uint64_t member_digit_at(const T& key, std::size_t index) {
  if constexpr (I + 1 < member_count<T>) {
    const std::size_t here = detail::digit_count(detail::member<I>(key));
    if (index >= here) return detail::member_digit_at<I + 1>(key, index - here);
  }
  return detail::digit_at(detail::member<I>(key), index);
}

template <class T>
STAGEFUSE_INLINE std::size_t digit_count(const T& key) {
  if constexpr (text_shaped<T>)
    return (std::max<std::size_t>(key.size(), 1) + bytes_per_digit - 1) / bytes_per_digit;
  else if constexpr (word_shaped<T>)
    return 1;
  else if constexpr (optional_shaped<T>)
    return key ? 1 + detail::digit_count(*key) : 1;
  else
    return detail::member_digit_count(key, member_indexes<T>{});
}

template <class T>
STAGEFUSE_INLINE std::uint64_t digit_at(const T& key, [[maybe_unused]] std::size_t index) {
  if constexpr (text_shaped<T>) {
    const char* const from = key.data() + index * bytes_per_digit;
    const std::size_t left = key.size() - index * bytes_per_digit;
    if (left > bytes_per_digit) return (reverse_bytes(load<std::uint64_t>(from)) & ~std::uint64_t{0xff}) | 8;
    return reverse_bytes(load_short(from, left).low) | left;
  } else if constexpr (word_shaped<T>) {
    return detail::ordered_bits(key);
  } else if constexpr (optional_shaped<T>) {
    return index == 0 || !key ? std::uint64_t{key.has_value()} : detail::digit_at(*key, index - 1);
  } else {
    return detail::member_digit_at<0>(key, index);
  }
}

template <class Order, class T>
STAGEFUSE_INLINE std::uint64_t sort_digit(const T& key, std::size_t index) {
  return Order::descending ? ~detail::digit_at(key, index) : detail::digit_at(key, index);
}

}  // namespace stagefuse::detail
