#pragma once

// Explains why simdjson refused a line.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <simdjson.h>

#include <stagefuse/core/error.hpp>
#include <stagefuse/json/tokens.hpp>
#include <stagefuse/text/parse.hpp>

namespace stagefuse::detail {

struct json_rules {
  std::size_t max_depth;
  bool allow_bare_nan = false;
};

struct json_fault {
  std::string_view culprit;  // within the line
  std::string reason;
};

inline constexpr std::string_view json_array_advice =
    "the line holds an array where an object belongs; if the file is one array, jq -c '.[]' gives each "
    "object a line";

/// JSON allows integers of any size, but simdjson refuses those beyond 64 bits.
inline bool is_long_integer(std::string_view token) noexcept {
  const std::string_view digits = token.substr(token.starts_with('-') ? 1 : 0);
  return !digits.empty() && digits.front() != '0' && digits.find_first_not_of("0123456789") == digits.npos &&
         !try_parse<std::int64_t>(token) && !try_parse<std::uint64_t>(token);
}

/// The same tokens, as simdjson can take them: long integers as floats, and if allowed, NaN in quotes.
STAGEFUSE_COLD inline std::string respelled(std::string_view line, json_rules rules) {
  std::string text;
  json_tokens tokens(line);
  for (std::string_view token; !(token = tokens.next()).empty();) {
    const char* const around = rules.allow_bare_nan && names_non_finite(token) ? "\"" : "";
    text.append(around).append(token).append(around).append(is_long_integer(token) ? ".0 " : " ");
  }
  return text;
}

/// Follows JSON's grammar, without recursion, to the first token that breaks it.
class json_syntax_check {
 public:
  /// `scalars` judges each string and word, and loses the document that it held.
  json_syntax_check(simdjson::dom::parser& scalars, json_rules rules) noexcept
      : scalars_(&scalars), rules_(rules) {}

  STAGEFUSE_COLD std::optional<json_fault> first_fault(std::string_view line) && {
    json_tokens tokens(line);
    std::string_view token = tokens.next();
    if (token == "[") return json_fault{token, std::string(json_array_advice)};
    for (; !token.empty(); token = tokens.next()) {
      if (tokens.ended_inside_string() && (!open_.empty() || wanted_ != wanted::comma))
        return json_fault{token, "the line is cut off inside a string"};
      if (std::string reason = take(token); !reason.empty()) return json_fault{token, std::move(reason)};
    }
    if (open_.empty()) return std::nullopt;
    return json_fault{
        token,
        "the line ends before its value does: it is cut off, or the file is pretty-printed, which "
        "jq -c . undoes"};
  }

 private:
  enum class wanted : std::uint8_t { value, key, colon, comma };

  /// Why the token cannot come next, or nothing.
  std::string take(std::string_view token) {
    const bool may_close = std::exchange(just_opened_, false) || wanted_ == wanted::comma;
    if (may_close && !open_.empty() && token.front() == open_.back()) {
      open_.pop_back();
      wanted_ = wanted::comma;
      return {};
    }
    if (open_.size() > rules_.max_depth)
      return message({"the value is nested more than ", rules_.max_depth,
                      " deep; raise json_options::max_depth to read it"});
    if (wanted_ == wanted::value) return take_value(token);
    if (wanted_ == wanted::key) {
      wanted_ = wanted::colon;
      return token.front() == '"' ? scalar_fault(token) : "invalid JSON: expected a key in double quotes";
    }
    if (wanted_ == wanted::colon) {
      wanted_ = wanted::value;
      return token == ":" ? "" : "invalid JSON: expected a colon";
    }
    if (open_.empty())
      return "more follows the line's value; each line must hold one object and nothing else";
    wanted_ = open_.back() == '}' ? wanted::key : wanted::value;
    return token == "," ? "" : "invalid JSON: expected a comma or " + open_.substr(open_.size() - 1);
  }

  std::string take_value(std::string_view token) {
    just_opened_ = token == "{" || token == "[";
    if (just_opened_) open_ += token == "{" ? '}' : ']';
    wanted_ = token == "{" ? wanted::key : token == "[" ? wanted::value : wanted::comma;
    return just_opened_ ? "" : scalar_fault(token);
  }

  std::string scalar_fault(std::string_view token) const {
    const std::string spelled = respelled(token, rules_);
    const simdjson::error_code status = scalars_->parse(spelled).error();
    if (status == simdjson::SUCCESS) return {};
    if (status == simdjson::UTF8_ERROR)
      return "the text is not UTF-8; set json_options::encoding if it is another";
    if (status == simdjson::UNESCAPED_CHARS) return "invalid JSON: a control character is not escaped";
    if (token.front() == '"') return "invalid JSON: the string holds a bad escape, or half a surrogate pair";
    if (names_non_finite(token))
      return "invalid JSON: NaN and the infinities need quotes, or json_options::allow_bare_nan";
    return status == simdjson::NUMBER_ERROR
               ? "invalid JSON: the number is malformed, or too large for a double"
               : "invalid JSON: expected a value";
  }

  simdjson::dom::parser* scalars_;
  json_rules rules_;
  std::string open_;  // the brackets still to come, innermost last
  wanted wanted_ = wanted::value;
  bool just_opened_ = false;
};

}  // namespace stagefuse::detail
