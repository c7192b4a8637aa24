#pragma once

// Rows of numbers, as people and spreadsheets write them.

#include "text.hpp"

#include <stagefuse/text/parse.hpp>
#include <stagefuse/text/split.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace example {

/// What a spreadsheet exports for a failed formula. It looks like a comment, but stands for lost data.
inline bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array errors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return std::ranges::any_of(errors, [text](const char* error) { return text.starts_with(error); });
}

/// False for a comment, and for a line with only empty cells.
inline bool is_row(std::string_view line) {
  const auto start = line.find_first_not_of(" \t,;\"");
  if (start == std::string_view::npos) return false;
  return (line[start] != '#' && line[start] != '%') || is_spreadsheet_error(line.substr(start));
}

inline std::string_view trimmed(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  return text.empty() ? text : text.substr(text.find_first_not_of(" \t"));
}

/// A lone quote stays, so that neither half of "1,000" passes for a number.
inline std::string_view unquoted(std::string_view cell) {
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? cell.substr(1, cell.size() - 2) : cell;
}

/// A row has one kind of separator, so that "1,5;2,5" is two bad numbers and not four good ones.
inline std::vector<std::string_view> cells_of(std::string_view line) {
  std::vector<std::string_view> cells;
  for (const char separator : {';', '\t', ','}) {
    if (trimmed(checked_text(line)).find(separator) == std::string_view::npos) continue;
    for (const std::string_view cell : stagefuse::split(line, separator))
      cells.push_back(unquoted(trimmed(cell)));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
  }
  for (const std::string_view cell : stagefuse::tokens(line)) cells.push_back(unquoted(cell));
  return cells;
}

/// The error points at the text, so stagefuse adds its file, line and column.
[[noreturn]] inline void reject(std::string_view text, const std::string& expected) {
  throw stagefuse::parse_error{"expected " + expected + " but found \"" + std::string{text.substr(0, 80)} +
                                   "\" (to skip a line, such as a header, start it with #)",
                               text};
}

}  // namespace example
