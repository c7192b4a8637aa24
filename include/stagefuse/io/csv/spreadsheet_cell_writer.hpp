#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include <stagefuse/io/csv/cell_writer.hpp>

namespace stagefuse::detail {

/// Spells values as the cells of a CSV file that Excel or LibreOffice will show without running or losing
/// anything. Quotes alone do not stop either from interpreting a cell.
class spreadsheet_cell_writer {
 public:
  /// All copies count their rows in `rows`.
  spreadsheet_cell_writer(const save_options& options, std::atomic<std::int64_t>& rows)
      : csv_("saveForSpreadsheet", options), rows_(&rows) {}

  /// Without the byte-order mark, Excel does not take the file for UTF-8.
  static void begin_file(output& out) { out.write("\xEF\xBB\xBF"); }

  STAGEFUSE_NOINLINE void end_row(output& out) const {
    constexpr std::int64_t most_rows = 1'048'576;
    if (++*rows_ > most_rows) refuse("a sheet holds at most ", most_rows, " rows");
    out.replace_last('\r');
    out.write('\n');
  }

  STAGEFUSE_NOINLINE void text(output& out, std::string_view cell) const {
    constexpr std::int64_t most_characters = 32'767;
    if (std::ssize(cell) > most_characters && utf16_length(cell) > most_characters)
      refuse("a cell holds at most ", most_characters, " characters");
    constexpr std::size_t longest_literal = 255;  // in one of Excel's formulas
    if (would_lose_digits(cell) && cell.size() <= longest_literal)
      csv_.quoted(out, message({"=\"", cell, "\""}));
    else if (would_lose_digits(cell) || looks_like_formula(cell))
      csv_.quoted(out, message({"'", cell}));
    else
      csv_.text(out, cell);
  }

  template <plain_value T>
  void value(output& out, const T& cell) const {
    std::array<char, longest_value_text> bytes;
    char* end = detail::write_value(bytes.data(), cell);
    if constexpr (calendar_time<T>) {  // to the one spelling that both take for a time
      std::replace(bytes.data(), end, 'T', ' ');
      if (end[-1] == 'Z') --end;
    }
    const std::string_view written(bytes.data(), end);
    const bool is_negative_number = !time_like<T> && written.starts_with('-') && written[1] <= '9';
    if (is_negative_number && !would_lose_digits(written))
      csv_.text(out, written);
    else
      text(out, written);
  }

  void null(output& out) const { csv_.null(out); }
  void lone_null(output& out, bool) const { csv_.lone_null(out, false); }
  const char* action_name() const noexcept { return csv_.action_name(); }

 private:
  [[noreturn]] void refuse(const char* limit, std::int64_t most, const char* unit) const {
    fail({action_name(), ": ", limit, most, unit, ", and would drop the rest; use saveAsCsvFile"});
  }

  static std::int64_t utf16_length(std::string_view text) noexcept {
    std::int64_t units = 0;
    for (const char byte : text) units += (byte & 0xC0) == 0x80 ? 0 : (byte & 0xF8) == 0xF0 ? 2 : 1;
    return units;
  }

  /// As a number, it would lose its leading zeros or all digits past the fifteenth; and a code such as 12E3
  /// would become 12000.
  static bool would_lose_digits(std::string_view cell) noexcept {
    const auto is_digits = [](std::string_view text) {
      return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
    };
    if (cell.starts_with('-')) cell.remove_prefix(1);
    if (is_digits(cell)) return cell.size() > 15 || (cell.size() > 1 && cell.front() == '0');
    const std::size_t letter = cell.find_first_of("Ee");
    return letter != std::string_view::npos && is_digits(cell.substr(0, letter)) &&
           is_digits(cell.substr(letter + 1));
  }

  static bool looks_like_formula(std::string_view cell) noexcept {
    // The last four are the full-width signs, which East Asian versions accept.
    constexpr std::array<std::string_view, 8> signs{
        "=", "+", "-", "@", "\xEF\xBC\x9D", "\xEF\xBC\x8B", "\xEF\xBC\x8D", "\xEF\xBC\xA0"};
    while (!cell.empty() && static_cast<unsigned char>(cell.front()) <= ' ') cell.remove_prefix(1);
    return std::any_of(signs.begin(), signs.end(),
                       [&](std::string_view sign) { return cell.starts_with(sign); });
  }

  csv_cell_writer csv_;
  std::atomic<std::int64_t>* rows_;
};

}  // namespace stagefuse::detail
