#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stagefuse/core/own.hpp>
#include <stagefuse/core/range_traits.hpp>
#include <stagefuse/io/csv/record.hpp>
#include <stagefuse/io/output.hpp>
#include <stagefuse/io/save_options.hpp>
#include <stagefuse/text/write_value.hpp>

namespace stagefuse::detail {

/// A row whose width is known only at run time.
template <class T>
concept range_of_cells =
    cell_count<T>() == 0 && multi_pass_range<const T> && csv_cell<std::remove_cvref_t<element_t<const T&>>>;

template <class T>
concept writable_row = cell_count<T>() != 0 || range_of_cells<T>;

/// A record is written as it is pushed, unless only its owned form will do, as with a `const char*`.
template <class R>
using row_t = std::conditional_t<writable_row<std::remove_cvref_t<R>>, std::remove_cvref_t<R>, owned_t<R>>;

template <class T, class Visit>
STAGEFUSE_INLINE void for_each_cell(const T& row, const Visit& visit) {
  if constexpr (range_of_cells<T>) {
    for (auto position = detail::begin_of(row); position != detail::end_of(row); ++position)
      visit(detail::element_at<const T&>(position));
  } else {
    [&]<std::size_t... I>(std::index_sequence<I...>)
        STAGEFUSE_INLINE_LAMBDA { (visit(detail::cell_of<I>(row)), ...); }(cell_indexes<T>{});
  }
}

/// Writes records of type T as rows, whose cells `CellWriter` spells.
template <class T, class CellWriter>
class csv_format {
 public:
  static constexpr std::string_view extension = ".csv";

  csv_format(CellWriter cells, const save_options& options)
      : cells_(std::move(cells)), has_header_(options.header), names_(options.column_names) {
    if (width != 0 && !names_.empty() && names_.size() != width) {
      fail({cells_.action_name(), ": column_names has ", names_.size(), " names, but the record has ", width,
            " cells"});
    }
    if constexpr (csv_named<T>) {
      constexpr auto own = member_names<T>();
      if (names_.empty()) names_.assign(own.begin(), own.end());
    }
  }

  void begin(output& out) {
    cells_.begin_file(out);
    owes_header_ = has_header_;
    if (width != 0 || !names_.empty()) settle_header(out, std::max(width, names_.size()));
  }

  STAGEFUSE_INLINE void record(output& out, const auto& given) {
    const T& row = detail::own_as<T>(given);
    std::size_t count = width;
    if constexpr (width == 0) {
      detail::for_each_cell(row, [&](const auto&) { ++count; });
      if (count == 0)
        fail({cells_.action_name(), ": a record has no cells, and a blank line would not read back"});
      if (owes_header_) settle_header(out, count);
    }
    detail::for_each_cell(row,
                          [&](const auto& cell) STAGEFUSE_INLINE_LAMBDA { write(out, cell, count == 1); });
    cells_.end_row(out);
  }

  /// Later partitions of a single file may have rows, and the first of those must not pass for the header.
  void end_partition(output& out) { settle_header(out, 1); }

  static void end(output&) noexcept {}

 private:
  static constexpr std::size_t width = cell_count<T>();

  STAGEFUSE_COLD void settle_header(output& out, std::size_t count) {
    if (!std::exchange(owes_header_, false)) return;
    for (std::size_t i = 0; i < count; ++i)
      cells_.text(out, names_.empty() ? message({"_", i + 1}) : names_[i]);
    cells_.end_row(out);
  }

  template <class Cell>
  STAGEFUSE_INLINE void write(output& out, const Cell& cell, bool is_alone) const {
    if constexpr (textual<Cell>) {
      cells_.text(out, detail::as_text(cell));
    } else if constexpr (plain_value<Cell>) {
      cells_.value(out, cell);
    } else if (cell) {
      write(out, *cell, is_alone);
    } else if (is_alone) {
      cells_.lone_null(out, text_shaped<typename Cell::value_type>);
    } else {
      cells_.null(out);
    }
  }

  CellWriter cells_;
  bool has_header_;
  bool owes_header_ = false;  // a range's header is as wide as its first row
  std::vector<std::string> names_;
};

}  // namespace stagefuse::detail
