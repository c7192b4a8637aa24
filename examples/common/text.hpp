#pragma once

#include <stagefuse/core/error.hpp>
#include <stagefuse/text/tokens.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace example {

/// Refuses binary files, and UTF-16, in which every letter would pass for a word.
inline std::string_view checked_text(std::string_view text) {
  if (const auto zero = text.find('\0'); zero != std::string_view::npos)
    throw stagefuse::parse_error{"expected UTF-8 text, but found a zero byte", text.substr(zero)};
  return text;
}

/// The length of the UTF-8 punctuation mark or space that `text` starts with, or 0.
inline std::size_t wide_punctuation(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> blocks[] = {
      {"\xc2\x80", "\xc2\xbf"},          // Latin-1: « » ¿
      {"\xe2\x80\x80", "\xe2\x81\xaf"},  // general: “ ” … —
      {"\xe3\x80\x80", "\xe3\x80\x9f"},  // Chinese and Japanese: 。「」
      {"\xef\xbb\xbf", "\xef\xbc\xa0"},  // the byte-order mark, then full-width: ，：？
  };
  for (const auto& [first, last] : blocks) {
    const std::string_view start = text.substr(0, first.size());
    if (first <= start && start <= last) return start.size();
  }
  return 0;
}

/// The runs of letters in `text`, with A to Z in lower case. Beyond ASCII, all but common punctuation is a
/// letter.
inline auto words(std::string_view text) {
  std::string letters{checked_text(text)};
  for (std::size_t i = 0; i < letters.size(); ++i) {
    char& byte = letters[i];
    if (static_cast<unsigned char>(byte) >= 0x80) {
      const std::size_t length = wide_punctuation(text.substr(i));
      letters.replace(i, length, length, ' ');
    } else if (byte >= 'A' && byte <= 'Z') {
      byte = static_cast<char>(byte - 'A' + 'a');
    } else if (byte < 'a' || byte > 'z') {
      byte = ' ';
    }
  }
  return stagefuse::tokens(std::move(letters));
}

}  // namespace example
