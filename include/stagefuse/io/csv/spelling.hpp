#pragma once

// What the first rows of a file show of how it spells its values. Only what cannot be read another way
// counts as evidence, and the majority rules, so that one mistyped cell does not make the others bad.

#include <span>
#include <string>

#include <stagefuse/io/csv/record.hpp>
#include <stagefuse/io/csv/sample.hpp>

namespace stagefuse::detail {

class spelling_evidence {
 public:
  void note(const csv_member& member, std::string_view text) {
    if (member.holds == csv_member::kind::time) {
      written_time time;
      time_scanner(text).read_moment(time, date_order::unknown);
      if (time.shown != date_order::unknown)
        ++(time.shown == date_order::day_first ? days_first_ : months_first_);
    } else if (member.holds_number() && leading_digits(text) != text.size()) {
      const possible_marks possible(text, scratch_);
      if (possible.point != possible.comma) ++(possible.point ? points_ : commas_);
      lone_point_ = lone_point_ || (member.holds == csv_member::kind::floating && possible.point &&
                                    text.find('.') != std::string_view::npos);
    }
  }

  /// 1.234 alone is taken as it would be anywhere, and then a decimal comma further on is an error. For an
  /// integer it shows nothing, since 1.000 is as likely to be a thousand.
  char decimal_mark() const noexcept {
    return commas_ > points_ ? ',' : points_ != 0 || lone_point_ ? '.' : '\0';
  }

  date_order dates() const noexcept {
    if (months_first_ > days_first_) return date_order::month_first;
    return days_first_ != 0 ? date_order::day_first : date_order::unknown;
  }

 private:
  std::size_t points_ = 0;
  std::size_t commas_ = 0;
  bool lone_point_ = false;
  std::size_t days_first_ = 0;
  std::size_t months_first_ = 0;
  std::string scratch_;
};

inline bool has_only_quoted_cells(const csv_row& row) noexcept {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!row[i].starts_with('"')) return false;
  }
  return true;
}

inline bool has_space_after_each_separator(const csv_row& row) noexcept {
  for (std::size_t i = 1; i < row.size(); ++i) {
    if (!row[i].starts_with(' ') && (i + 1 < row.size() || !row[i].empty())) return false;
  }
  return row.size() > 1 && row[1].starts_with(' ');
}

/// Whether a row has numbers and times wherever the members do, and at least one.
inline bool looks_like_data(const csv_row& row, std::span<const csv_member> members, csv_sample& sample) {
  bool any = false;
  std::string scratch;
  for (std::size_t i = 0; i < members.size() && i < row.size(); ++i) {
    const std::string_view text = sample.text_of(row[i]);
    if (members[i].holds_number()) {
      const possible_marks possible(text, scratch);
      if (!possible.point && !possible.comma && !members[i].is_optional) return false;
      any = any || possible.point || possible.comma;
    } else if (members[i].holds == csv_member::kind::time) {
      if (leading_digits(text) == 0 && !members[i].is_optional) return false;
      any = any || leading_digits(text) != 0;
    }
  }
  return any;
}

}  // namespace stagefuse::detail
