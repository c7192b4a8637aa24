#pragma once

#include <cstdint>
#include <new>
#include <string>
#include <string_view>

#include <simdjson.h>

#include <stagefuse/json/decoder.hpp>
#include <stagefuse/json/syntax.hpp>
#include <stagefuse/json/tokens.hpp>
#include <stagefuse/text/lines.hpp>

namespace stagefuse::detail {

enum class json_line : std::uint8_t { record, blank, bad };

/// Turns lines into records. Each line is parsed alone, so a bad one cannot affect another.
///
/// This uses simdjson's DOM, not On Demand, for two reasons: it validates the values that no member wants,
/// and all of it is chosen for the processor at run time, with no -march flag.
class json_line_parser {
 public:
  static constexpr std::size_t padding = simdjson::SIMDJSON_PADDING;

  explicit json_line_parser(json_rules rules, date_order dates = date_order::unknown)
      : rules_(rules), decoder_(dates) {
    constexpr std::size_t first_capacity = 4096;
    // simdjson counts the value as a level too.
    if (parser_.allocate(first_capacity, rules.max_depth + 1) != simdjson::SUCCESS) throw std::bad_alloc();
  }

  /// `padding` bytes after the line must be readable. Views in the record last until the next call.
  template <class T>
  STAGEFUSE_INLINE json_line read(std::string_view line, T& record) {
    simdjson::dom::element root;
    if (parser_.parse(line.data(), line.size(), false).get(root) != simdjson::SUCCESS) [[unlikely]] {
      line = without_byte_order_mark(line);  // as where files were joined
      if (line.find_first_not_of(json_blanks) == std::string_view::npos) return json_line::blank;
      if (!parse_again(line, root)) return json_line::bad;
    }
    if (decoder_.read(root, record)) [[likely]]
      return json_line::record;
    explain_mismatch(without_byte_order_mark(line), root);
    return json_line::bad;
  }

  /// After a bad line.
  const json_fault& fault() const noexcept { return fault_; }

 private:
  /// Finds the fault in a line that simdjson refused. If there is none, only a spelling was in its way.
  STAGEFUSE_COLD bool parse_again(std::string_view line, simdjson::dom::element& root) {
    if (auto found = json_syntax_check(parser_, rules_).first_fault(line)) {
      fault_ = std::move(*found);
      return false;
    }
    const simdjson::error_code status = parser_.parse(respelled(line, rules_)).get(root);
    if (status == simdjson::MEMALLOC) throw std::bad_alloc();
    fault_ = {line, simdjson::error_message(status)};
    return status == simdjson::SUCCESS;
  }

  STAGEFUSE_COLD void explain_mismatch(std::string_view line, simdjson::dom::element root) {
    const auto& [reason, member, route] = decoder_.mismatch();
    fault_.culprit = json_token_at(line, route);
    if (!route.empty())
      fault_.reason = message({"member ", std::string_view(member).substr(1), " ", reason});
    else if (root.is_object())
      fault_.reason = "the object " + reason;
    else
      fault_.reason = root.is_array() ? json_array_advice : "the line holds no object";
  }

  json_rules rules_;
  simdjson::dom::parser parser_;
  json_decoder decoder_;
  json_fault fault_;
};

}  // namespace stagefuse::detail
