#pragma once

// Tests of bytes that, unlike those of <cctype>, ignore the locale.

#include <string_view>

namespace stagefuse::detail {

constexpr bool is_digit(char byte) noexcept { return byte >= '0' && byte <= '9'; }
constexpr bool is_letter(char byte) noexcept { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
constexpr bool is_blank(char byte) noexcept { return byte == ' ' || byte == '\t'; }
constexpr bool is_line_end(char byte) noexcept { return byte == '\n' || byte == '\r'; }

constexpr std::string_view trimmed(std::string_view text) noexcept {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// `word` is in lower case.
constexpr bool is_in_any_case(std::string_view text, std::string_view word) noexcept {
  if (text.size() != word.size()) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((is_letter(text[i]) ? text[i] | 0x20 : text[i]) != word[i]) return false;
  }
  return true;
}

}  // namespace stagefuse::detail
