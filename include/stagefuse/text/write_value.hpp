#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <string_view>
#include <type_traits>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/text/time.hpp>
#include <stagefuse/text/write_number.hpp>

namespace stagefuse::detail {

/// Text, or one character of it.
template <class T>
concept textual = text_shaped<T> || std::same_as<T, char>;

template <textual T>
STAGEFUSE_INLINE std::string_view as_text(const T& value) noexcept {
  if constexpr (std::same_as<T, char>)
    return {&value, 1};
  else
    return value;
}

/// Its text is short, and has nothing but ASCII letters, digits and `+-.:`.
template <class T>
concept plain_value = !textual<T> && (std::is_arithmetic_v<T> || std::is_enum_v<T> || time_like<T> ||
                                      is_instance<T, std::chrono::duration>);

inline constexpr std::size_t longest_value_text = std::max(longest_number_text, longest_time_text);

/// Needs room for `longest_value_text`, and returns the end. An enum is its number and a duration its count.
template <plain_value T>
STAGEFUSE_INLINE char* write_value(char* out, const T& value) {
  if constexpr (std::same_as<T, bool>) {
    std::copy_n(value ? "true" : "false", 5, out);
    return out + (value ? 4 : 5);
  } else if constexpr (std::is_enum_v<T>) {
    return detail::write_number(out, +static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (time_like<T>) {
    return detail::write_time(out, value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return detail::write_number(out, value);
  } else {
    return detail::write_number(out, value.count());
  }
}

}  // namespace stagefuse::detail
