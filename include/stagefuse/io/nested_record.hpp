#pragma once

// The records that JSON and Parquet hold: Hana structs of plain values, optionals, lists and other such
// structs.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/core/named_members.hpp>
#include <stagefuse/text/parse.hpp>
#include <stagefuse/text/time.hpp>

namespace stagefuse::detail {

/// A character type is left out, since it could mean a letter or a number.
template <class T>
concept stored_number = number<T> && sizeof(T) <= 8 && !one_of<T, char, wchar_t, char8_t, char16_t, char32_t>;

/// Stored as its number.
template <class T>
concept stored_enum = std::is_enum_v<T> && stored_number<std::underlying_type_t<T>>;

template <class T>
concept stored_text = one_of<T, std::string, std::string_view>;

template <class T>
concept wall_clock_time = calendar_time<T> && std::same_as<typename T::clock, std::chrono::local_t>;

template <class T>
concept stored_value =
    std::same_as<T, bool> || stored_number<T> || stored_enum<T> || stored_text<T> || time_like<T>;

/// From the best to the worst.
enum class nesting : std::uint8_t { finite, recursive, unsupported };

template <class T, class... Outer>
consteval nesting nesting_of() {
  if constexpr (stored_value<T>) {
    return nesting::finite;
  } else if constexpr (one_of<T, Outer...>) {
    return nesting::recursive;
  } else if constexpr (optional_shaped<T> || sequence_shaped<T>) {
    using inner = typename T::value_type;
    // There is only one null, so an optional of an optional would not read back equal.
    return optional_shaped<T> && optional_shaped<inner> ? nesting::unsupported
                                                        : nesting_of<inner, Outer...>();
  } else if constexpr (named_struct<T> && std::is_default_constructible_v<T>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return std::max({sizeof...(I) == 0 ? nesting::unsupported : nesting::finite,
                       nesting_of<named_member_t<I, T>, T, Outer...>()...});
    }(std::make_index_sequence<named_count<T>>{});
  } else {
    return nesting::unsupported;
  }
}

/// May contain itself, through a vector.
template <class T>
concept nested_record = named_struct<T> && nesting_of<T>() != nesting::unsupported;

template <class T>
concept finite_record = named_struct<T> && nesting_of<T>() == nesting::finite;

/// Whether the nearest float is finite. A little more than the largest float still rounds to it.
inline bool fits_float(double value) noexcept {
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  return -rounds_to_infinity < value && value < rounds_to_infinity;
}

/// Tested on the bits, since -ffast-math makes std::isfinite true.
inline bool is_finite(double value) noexcept {
  return std::bit_cast<std::uint64_t>(value) << 1 < std::uint64_t{0x7ff} << 53;
}

/// For messages, as in "does not fit a 16-bit integer".
template <stored_number T>
std::string number_name() {
  const char* const kind = std::floating_point<T> ? "float"
                           : std::is_signed_v<T>  ? "integer"
                                                  : "unsigned integer";
  return message({sizeof(T) == 1 ? "an " : "a ", 8 * sizeof(T), "-bit ", kind});
}

}  // namespace stagefuse::detail

/// Completes "needs a Hana struct whose members are".
#define STAGEFUSE_NESTED_MEMBERS                                                                      \
  "numbers, bools, strings, enums, <chrono> dates and times, or optionals, vectors, arrays and Hana " \
  "structs of "                                                                                       \
  "those"
