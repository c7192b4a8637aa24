#pragma once

// Numbers as people write them: 1,234.5 and 1.234,5 and 1 234,5.

#include <algorithm>
#include <string>
#include <string_view>

#include <stagefuse/platform/compiler.hpp>
#include <stagefuse/text/ascii.hpp>
#include <stagefuse/text/parse.hpp>

namespace stagefuse::detail {

constexpr char other_mark(char mark) noexcept { return mark == '.' ? ',' : '.'; }

/// Takes a sign off the front, and returns whether it was a minus.
inline bool take_sign(std::string_view& text) noexcept {
  for (const std::string_view sign : {"-", "\xE2\x88\x92", "+"}) {  // the second is U+2212
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return sign != "+";
  }
  return false;
}

inline std::size_t leading_digits(std::string_view text) noexcept {
  std::size_t digits = 0;
  while (digits < text.size() && is_digit(text[digits])) ++digits;
  return digits;
}

/// The length of the thousands separator and three digits at the front of `text`, or 0.
inline std::size_t leading_group(std::string_view text, char decimal_mark) noexcept {
  // Beside the plain space, the no-break one, the narrow no-break one, and a typographic apostrophe.
  for (const std::string_view gap :
       {decimal_mark == '.' ? "," : ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"}) {
    if (text.starts_with(gap) && leading_digits(text.substr(gap.size())) == 3) return gap.size() + 3;
  }
  return 0;
}

/// Rewrites a number for from_chars. Returns false if it is not one that has this decimal mark.
STAGEFUSE_NOINLINE inline bool to_plain_number(std::string_view text, char decimal_mark, std::string& plain) {
  plain = take_sign(text) ? "-" : "";
  const std::size_t lead = leading_digits(text);
  const bool may_have_groups = lead >= 1 && lead <= 3 && text.front() != '0';
  plain += text.substr(0, lead);
  text.remove_prefix(lead);
  for (std::size_t size = 0; may_have_groups && (size = leading_group(text, decimal_mark)) != 0;) {
    plain += text.substr(size - 3, 3);
    text.remove_prefix(size);
  }
  std::size_t decimals = 0;
  if (text.starts_with(decimal_mark)) {
    decimals = leading_digits(text.substr(1));
    (plain += '.') += text.substr(1, decimals);
    text.remove_prefix(1 + decimals);
  }
  plain += text;
  if (lead + decimals == 0) return false;
  if (text.empty()) return true;
  if ((text.front() | 0x20) != 'e') return false;
  text.remove_prefix(1);
  take_sign(text);
  return !text.empty() && leading_digits(text) == text.size();
}

/// Rewrites a plain number as digits alone, or returns false if it is not whole. R writes 100000 as 1e+05.
/// A capital E is a spreadsheet's, and shows that it has rounded a long number.
inline bool to_whole_number(std::string& plain) {
  constexpr std::size_t most_digits = 20;
  std::size_t exponent = 0;
  if (const std::size_t letter = plain.find("e+"); letter != std::string::npos) {
    if (read_number(std::string_view(plain).substr(letter + 2), exponent) != std::errc{} ||
        exponent > most_digits)
      return false;
    plain.resize(letter);
  }
  if (plain.find_first_of("eE") != std::string::npos) return false;
  const std::size_t point = std::min(plain.find('.'), plain.size());
  plain.erase(point, 1);
  if (plain.find_first_not_of('0', point + exponent) != std::string::npos) return false;
  plain.resize(point + exponent, '0');
  return true;
}

/// Which decimal marks make a number of some text.
struct possible_marks {
  possible_marks(std::string_view text, std::string& scratch)
      : point(to_plain_number(text, '.', scratch)), comma(to_plain_number(text, ',', scratch)) {}

  bool point;
  bool comma;
};

}  // namespace stagefuse::detail
