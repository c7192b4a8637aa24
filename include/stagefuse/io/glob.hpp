#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse::detail {

inline bool has_wildcard(std::string_view pattern) noexcept {
  return pattern.find_first_of("*?[") != std::string_view::npos;
}

/// Takes one UTF-8 character, or one stray byte, off the front.
inline std::string_view take_character(std::string_view& text) noexcept {
  std::size_t size = 1;
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
  const std::string_view character(text.data(), size);
  text.remove_prefix(size);
  return character;
}

/// Takes `?`, a class or a literal character off the pattern, and tells whether `character` fits it.
STAGEFUSE_COLD inline bool take_matching(std::string_view& pattern, std::string_view character) noexcept {
  const bool negated = pattern.starts_with("[!") || pattern.starts_with("[^");
  const std::size_t open = negated ? 2 : 1;
  const std::size_t close = pattern.starts_with('[') ? pattern.find(']', open + 1) : std::string_view::npos;
  if (close == std::string_view::npos) {
    const std::string_view literal = take_character(pattern);
    return literal == "?" || literal == character;
  }
  std::string_view choices(pattern.data() + open, close - open);
  pattern.remove_prefix(close + 1);
  while (!choices.empty()) {
    const std::string_view first = take_character(choices);
    const bool is_range = choices.size() > 1 && choices.starts_with('-');
    if (is_range) choices.remove_prefix(1);
    const std::string_view last = is_range ? take_character(choices) : first;
    if (first <= character && character <= last) return !negated;
  }
  return negated;
}

/// Whether one name fits one component of a glob. Only the latest `*` is ever retried, so time is polynomial.
STAGEFUSE_COLD inline bool glob_matches(std::string_view pattern, std::string_view name) noexcept {
  std::string_view after_star;
  std::string_view retry;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = pattern;
      retry = name;
    } else if (pattern.empty() || !take_matching(pattern, take_character(name))) {
      if (retry.empty()) return false;
      take_character(retry);
      pattern = after_star;
      name = retry;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

/// Appends each spelling of the pattern's `{one,other}` choices.
STAGEFUSE_COLD inline void expand_braces(const std::string& pattern, std::vector<std::string>& spellings) {
  const std::size_t open = pattern.rfind('{');
  const std::size_t close = pattern.find('}', open);
  if (close == std::string::npos) return spellings.push_back(pattern);
  for (std::size_t start = open + 1; start <= close;) {
    const std::size_t stop = pattern.find_first_of(",}", start);
    expand_braces(std::string(pattern).replace(open, close + 1 - open, pattern, start, stop - start),
                  spellings);
    start = stop + 1;
  }
}

}  // namespace stagefuse::detail
