#pragma once

// What the first rows of a file show of how it spells its values. Only what cannot be read another way
// counts as evidence.

#include <span>
#include <string>

#include <stagefuse/io/csv/record.hpp>
#include <stagefuse/io/csv/sample.hpp>

namespace stagefuse::detail {

class spelling_evidence {
 public:
  void note(csv_member::kind holds, std::string_view text) {
    if (holds == csv_member::kind::time) {
      written_time time;
      time_scanner(text).read_moment(time, date_order::unknown);
      if (dates_ == date_order::unknown) dates_ = time.shown;
    } else if (holds == csv_member::kind::number && !point_ && leading_digits(text) != text.size()) {
      const possible_marks possible(text, scratch_);
      point_ = possible.point && !possible.comma;
      comma_ = comma_ || (possible.comma && !possible.point);
      lone_point_ = lone_point_ || (possible.point && text.find('.') != std::string_view::npos);
    }
  }

  /// 1.234 alone is taken as it would be anywhere, and then a decimal comma further on is an error.
  char decimal_mark() const noexcept { return point_ ? '.' : comma_ ? ',' : lone_point_ ? '.' : '\0'; }
  date_order dates() const noexcept { return dates_; }

 private:
  bool point_ = false;
  bool comma_ = false;
  bool lone_point_ = false;
  date_order dates_ = date_order::unknown;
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
    if (members[i].holds == csv_member::kind::number) {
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
