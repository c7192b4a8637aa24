#pragma once

#include <string>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/fingerprint.hpp>

namespace stagefuse::detail {

/// How T is encoded, in words, such as "(string,vector<i64>)". `Outer` lists the enclosing types.
template <storable T, class... Outer>
std::string type_signature() {
  if constexpr (one_of<T, Outer...>) {
    return "recursive";
  } else if constexpr (has_serializer<T>) {
    return "custom";
  } else if constexpr (std::same_as<T, std::string>) {
    return "string";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return message({std::same_as<T, bool>    ? "b"
                    : std::floating_point<T> ? "f"
                    : std::is_signed_v<T>    ? "i"
                                             : "u",
                    8 * sizeof(T)});
  } else if constexpr (word_shaped<T>) {
    return message({std::is_enum_v<T> ? "enum" : "chrono", 8 * sizeof(T)});
  } else if constexpr (has_members<T>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      std::string members;
      ((members += (I == 0 ? "" : ",") + type_signature<member_t<I, T>, T, Outer...>()), ...);
      return "(" + members + ")";
    }(member_indexes<T>{});
  } else if constexpr (is_std_array<T>) {
    return message(
        {"array<", type_signature<typename T::value_type, T, Outer...>(), ",", std::tuple_size_v<T>, ">"});
  } else {
    return message({optional_shaped<T> ? "optional<" : "vector<",
                    type_signature<typename T::value_type, T, Outer...>(), ">"});
  }
}

}  // namespace stagefuse::detail
