#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include <stagefuse/io/csv/cell_reader.hpp>
#include <stagefuse/io/csv/index.hpp>

namespace stagefuse::detail {

/// Whether the cell holds nothing but spaces, within quotes or not.
inline bool is_blank_cell(std::string_view cell) noexcept {
  cell = trimmed(cell);
  return cell.empty() || cell == "\"\"";
}

/// How many cells a row has, not counting blank ones at its end.
inline std::size_t filled_width(const csv_row& row) noexcept {
  std::size_t width = row.size();
  while (width != 0 && is_blank_cell(row[width - 1])) --width;
  return width;
}

/// The first rows of a file, as one dialect cuts them.
class csv_sample {
 public:
  /// `head` is whole lines, followed by padding.
  STAGEFUSE_NOINLINE void cut(std::string_view head, const csv_dialect& dialect, std::size_t skipped) {
    head_ = head;
    rows_.clear();
    cells_.adopt({dialect});
    for (csv_rows rest = index_.build(head, dialect, false); !rest.empty();) {
      const csv_row row = rest.take();
      if (!row.is_ignored(dialect)) rows_.emplace_back(row);
    }
    skipped_ = std::min(skipped, rows_.size());
  }

  std::span<const csv_row> rows() const noexcept { return rows_.span().subspan(skipped_); }

  /// The offset in the head just past a row.
  std::size_t end_of(const csv_row& row) const noexcept {
    return static_cast<std::size_t>(row.text().data() - head_.data()) + row.text().size();
  }
  std::size_t end_of_skipped() const noexcept { return skipped_ == 0 ? 0 : end_of(rows_[skipped_ - 1]); }

  /// Without quotes and spaces. Valid until the next call.
  std::string_view text_of(std::string_view cell) {
    cells_.begin_block(cell.size());
    return trimmed(cells_.text_of(trimmed(cell)));
  }

 private:
  std::string_view head_;
  csv_index index_;
  csv_cell_reader cells_{{}};
  buffer<csv_row> rows_;
  std::size_t skipped_ = 0;
};

inline constexpr std::size_t rows_compared = 32;

/// The width that most of the first rows have, and how many have it. Of two that are as common, the earlier.
inline std::pair<std::size_t, std::size_t> commonest_width(std::span<const csv_row> rows) noexcept {
  rows = rows.first(std::min(rows.size(), rows_compared));
  std::pair<std::size_t, std::size_t> best{0, 0};
  for (const csv_row& row : rows) {
    std::size_t alike = 0;
    for (const csv_row& other : rows)
      alike += other.size() == row.size() && filled_width(other) != 0 ? 1U : 0U;
    if (alike > best.second) best = {row.size(), alike};
  }
  return best;
}

}  // namespace stagefuse::detail
