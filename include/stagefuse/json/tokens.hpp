#pragma once

// simdjson says that a line is wrong, but not where. Only such lines are cut into tokens here.

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse::detail {

inline constexpr std::string_view json_blanks = " \t\r\n";

/// JSON has no such numbers, so they travel as strings, spelled as Spark does.
inline bool names_non_finite(std::string_view text) noexcept {
  return text == "NaN" || text == "Infinity" || text == "-Infinity";
}

/// Cuts any text into punctuation, strings and bare words. A string that is never closed takes all the rest.
class json_tokens {
 public:
  explicit json_tokens(std::string_view text) noexcept : rest_(text) {}

  /// Empty, and at the end of the text, once there are no more.
  std::string_view next() noexcept {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(json_blanks), rest_.size()));
    const std::string_view token = rest_.substr(0, token_size());
    rest_.remove_prefix(token.size());
    return token;
  }

  bool ended_inside_string() const noexcept { return ended_inside_string_; }

 private:
  std::size_t token_size() noexcept {
    if (!rest_.starts_with('"')) return std::max<std::size_t>(rest_.find_first_of("{}[]:,\" \t\r\n"), 1);
    for (std::size_t i = 1; i < rest_.size(); i += rest_[i] == '\\' ? 2U : 1U) {
      if (rest_[i] == '"') return i + 1;
    }
    ended_inside_string_ = true;
    return rest_.size();
  }

  std::string_view rest_;
  bool ended_inside_string_ = false;
};

/// The first token of a value within valid JSON. `route` says which child to take at each level, from the
/// innermost out.
STAGEFUSE_COLD inline std::string_view json_token_at(std::string_view text,
                                                     std::span<const std::size_t> route) {
  json_tokens tokens(text);
  std::string_view token = tokens.next();
  for (std::size_t level = route.size(); level-- > 0;) {
    const bool has_keys = token == "{";
    for (std::size_t passed = 0, depth = 0; passed < route[level];) {
      token = tokens.next();
      if (token == "{" || token == "[") ++depth;
      if (token == "}" || token == "]") --depth;
      if (token == "," && depth == 0) ++passed;
    }
    if (has_keys) {
      tokens.next();  // the key
      tokens.next();  // the colon
    }
    token = tokens.next();
  }
  return token;
}

}  // namespace stagefuse::detail
