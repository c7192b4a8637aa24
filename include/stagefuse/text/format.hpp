#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <string>
#include <string_view>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/text/parse.hpp>

namespace stagefuse::detail {

template <class T>
concept printable = text_shaped<T> || number<T>;

/// Text as it is, and a number in the shortest form that reads back equal.
template <printable T>
void append_text(std::string& out, const T& value) {
  if constexpr (text_shaped<T> || std::same_as<T, char>) {
    out += value;
  } else {
    std::array<char, 64> digits;
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
  }
}

}  // namespace stagefuse::detail
