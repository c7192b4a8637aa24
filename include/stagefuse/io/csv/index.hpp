#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/error.hpp>
#include <stagefuse/io/csv/syntax.hpp>
#include <stagefuse/text/short_number.hpp>

namespace stagefuse::detail {

/// The cells of one row, as they are written.
class csv_row {
 public:
  csv_row(const char* block, const std::uint32_t* bounds, std::size_t size) noexcept
      : block_(block), bounds_(bounds), size_(size) {}

  std::size_t size() const noexcept { return size_; }
  STAGEFUSE_INLINE std::string_view operator[](std::size_t cell) const noexcept {
    return cells(cell, cell + 1);
  }
  std::string_view text() const noexcept { return cells(0, size_); }

  /// A line with no bytes, or a comment.
  bool is_ignored(const csv_dialect& dialect) const noexcept {
    return text().empty() || (dialect.comment != 0 && text().front() == dialect.comment);
  }

 private:
  STAGEFUSE_INLINE std::string_view cells(std::size_t first, std::size_t last) const noexcept {
    return {block_ + bounds_[first], bounds_[last] - 1 - bounds_[first]};
  }

  const char* block_;
  const std::uint32_t* bounds_;
  std::size_t size_;
};

/// A run of whole rows in a block. A bound is the offset just past the byte that ends a cell.
struct csv_rows {
  bool empty() const noexcept { return row_bounds.empty(); }

  /// Whether the next row has `width` cells.
  STAGEFUSE_INLINE bool next_has(std::size_t width) const noexcept {
    return width < bounds.size() && bounds[width] == row_bounds.front();
  }

  STAGEFUSE_INLINE csv_row take(std::size_t width) noexcept {
    const csv_row row(block, bounds.data(), width);
    bounds = bounds.subspan(width);
    row_bounds = row_bounds.subspan(1);
    return row;
  }

  STAGEFUSE_INLINE csv_row take() noexcept {
    std::size_t width = 1;
    while (bounds[width] != row_bounds.front()) ++width;
    return take(width);
  }

  /// Where the next row begins.
  std::size_t offset() const noexcept { return bounds.front(); }

  const char* block = nullptr;
  std::span<const std::uint32_t> bounds;
  std::span<const std::uint32_t> row_bounds;
};

/// Lists every cell of a block before any is read. That takes no branch on the text, so a column that is
/// never looked at costs a few instructions.
class csv_index {
 public:
  /// `lines` are whole, and followed by padding. The result is valid until the next call.
  STAGEFUSE_NOINLINE csv_rows build(std::string_view lines, const csv_dialect& dialect, bool starts_inside) {
    if (lines.size() >= std::numeric_limits<std::uint32_t>::max())
      fail<memory_error>({"csvFile: cannot take ", lines.size(), " bytes of rows at once"});
    for (buffer<std::uint32_t>* each : {&cells_, &rows_}) {
      each->clear();
      each->reserve(lines.size() + window_bytes);
    }
    std::uint32_t* cell = cells_.data();
    std::uint32_t* row = rows_.data();
    *cell++ = 0;
    csv_marker marker(dialect, starts_inside);
    const auto size = static_cast<std::uint32_t>(lines.size());
    for (std::size_t at = 0; at < size; at += window_bytes) {
      const csv_marker::marks found = marker(lines.data() + at, size - at);
      cell = list_many(found.cell_ends, static_cast<std::uint32_t>(at + 1), cell);
      row = list_few(found.row_ends, static_cast<std::uint32_t>(at + 1), row);
    }
    ends_inside_ = marker.is_inside_quotes();
    if (!ends_inside_ && size != 0 && !is_line_end(lines.back())) *cell++ = *row++ = size + 1;
    return {lines.data(), {cells_.data(), cell}, {rows_.data(), row}};
  }

  /// Whether the last row of the block is unfinished.
  bool ends_inside_quotes() const noexcept { return ends_inside_; }

 private:
  STAGEFUSE_INLINE static std::uint32_t take_lowest(std::uint64_t& bits) noexcept {
    const int position = std::countr_zero(bits | std::uint64_t{1} << 63);
    bits &= bits - 1;
    return static_cast<std::uint32_t>(position);
  }

  /// Writes in fours, past the end, so that the loop's length varies little.
  STAGEFUSE_INLINE static std::uint32_t* list_many(std::uint64_t bits, std::uint32_t base,
                                                   std::uint32_t* out) noexcept {
    std::uint32_t* const end = out + count_ones(bits);
    const auto list_four = [&]() STAGEFUSE_INLINE_LAMBDA {
      *out++ = base + take_lowest(bits);
      *out++ = base + take_lowest(bits);
      *out++ = base + take_lowest(bits);
      *out++ = base + take_lowest(bits);
    };
    list_four();
    do list_four();
    while (out < end);
    return end;
  }

  STAGEFUSE_INLINE static std::uint32_t* list_few(std::uint64_t bits, std::uint32_t base,
                                                  std::uint32_t* out) noexcept {
    const auto list_one = [&]() STAGEFUSE_INLINE_LAMBDA {
      const bool any = bits != 0;
      *out = base + take_lowest(bits);
      out += std::size_t{any};
    };
    do {
      list_one();
      list_one();
      list_one();
    } while (bits != 0);
    return out;
  }

  /// Without a -march flag, std::popcount is a call.
  STAGEFUSE_INLINE static std::size_t count_ones(std::uint64_t bits) noexcept {
    bits -= bits >> 1 & in_each_byte(0x55);
    bits = (bits & in_each_byte(0x33)) + (bits >> 2 & in_each_byte(0x33));
    return ((bits + (bits >> 4)) & in_each_byte(0x0f)) * in_each_byte(1) >> 56;
  }

  buffer<std::uint32_t> cells_;
  buffer<std::uint32_t> rows_;
  bool ends_inside_ = false;
};

}  // namespace stagefuse::detail
