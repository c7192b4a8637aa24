#pragma once

// Where cells and rows end. A quote opens a cell only at its start; anywhere else it is text, as in 5" disk.

#include <cstdint>
#include <string_view>

#include <stagefuse/core/bits.hpp>
#include <stagefuse/text/ascii.hpp>
#include <stagefuse/text/scanner.hpp>

namespace stagefuse::detail {

struct csv_dialect {
  char separator = ',';
  char comment = 0;
  char escape = 0;
  bool trims = false;
};

/// Marks the ends in lines of CSV, one window of 64 bytes after another. CR and LF each end a row, so CRLF
/// leaves a blank line between them.
class csv_marker {
 public:
  struct marks {
    std::uint64_t cell_ends;
    std::uint64_t row_ends;
  };

  csv_marker(const csv_dialect& dialect, bool inside_quotes) noexcept
      : dialect_(dialect),
        has_extras_(dialect.comment != 0 || dialect.escape != 0 || dialect.trims),
        state_(inside_quotes ? state::quoted : state::row_start) {}

  /// All 64 bytes must be readable; those from `size` on are ignored.
  STAGEFUSE_INLINE marks operator()(const char* window, std::size_t size) noexcept {
    const std::uint64_t valid = low_bits(size);
    const auto where = [&](auto test) STAGEFUSE_INLINE_LAMBDA {
      return matching_bytes(window, window_bytes, test) & valid;
    };
    const std::uint64_t line_ends =
        where([](byte_vector bytes) { return bytes.equals('\n') | bytes.equals('\r'); });
    const std::uint64_t ends =
        line_ends | where([&](byte_vector bytes) { return bytes.equals(dialect_.separator); });
    const std::uint64_t quotes = where([](byte_vector bytes) { return bytes.equals('"'); });
    if (has_extras_ && uses_extras(window, size)) return step_by_step(window, size);

    // If each quote that would open is at a cell's start or doubles another, they simply alternate.
    std::uint64_t inside = 0;
    if (quotes != 0 || state_ == state::quoted) {
      inside = running_parity(quotes) ^ (0 - std::uint64_t{state_ == state::quoted});
      const std::uint64_t may_open = (ends | quotes) << 1 | std::uint64_t{state_ != state::bare};
      if ((quotes & inside & ~may_open) != 0) return step_by_step(window, size);
    }
    const auto last = static_cast<unsigned>((ends >> 63) + (line_ends >> 63) + 3 * (quotes >> 63));
    state_ = (inside >> 63) != 0 ? state::quoted : static_cast<state>(last);
    return {ends & ~inside, line_ends & ~inside};
  }

  bool is_inside_quotes() const noexcept { return state_ == state::quoted || state_ == state::escaped; }

 private:
  /// The first four are in the order that a window's last byte gives.
  enum class state : std::uint8_t { bare, cell_start, row_start, after_quote, quoted, escaped, comment };

  /// Bit i is the parity of bits 0 to i.
  STAGEFUSE_INLINE static std::uint64_t running_parity(std::uint64_t bits) noexcept {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
  }

  STAGEFUSE_INLINE bool uses_extras(const char* window, std::size_t size) const noexcept {
    const auto is_extra = [&](byte_vector bytes) {
      return bytes.equals(dialect_.comment) | bytes.equals(dialect_.escape);
    };
    return state_ > state::quoted || matching_bytes(window, size, is_extra) != 0 ||
           (dialect_.trims && is_blank(window[window_bytes - 1]));
  }

  state after(char byte) const noexcept {
    if (state_ == state::escaped) return state::quoted;
    if (state_ == state::quoted) {
      if (byte == '"') return state::after_quote;
      return byte == dialect_.escape && byte != 0 ? state::escaped : state::quoted;
    }
    if (is_line_end(byte)) return state::row_start;
    if (state_ == state::comment || (state_ == state::row_start && byte == dialect_.comment && byte != 0))
      return state::comment;
    if (byte == dialect_.separator) return state::cell_start;
    if (byte == '"') return state_ == state::bare ? state::bare : state::quoted;
    const bool is_at_start = state_ == state::row_start || state_ == state::cell_start;
    return is_at_start && dialect_.trims && is_blank(byte) ? state::cell_start : state::bare;
  }

  STAGEFUSE_INLINE marks step_by_step(const char* window, std::size_t size) noexcept {
    csv_marker copy = *this;  // so that this one needs no address, and stays in registers
    const marks found = copy.walk({window, std::min(size, window_bytes)});
    state_ = copy.state_;
    return found;
  }

  STAGEFUSE_NOINLINE marks walk(std::string_view window) noexcept {
    marks found{};
    for (std::size_t i = 0; i < window.size(); ++i) {
      state_ = after(window[i]);
      const bool ends_row = state_ == state::row_start;
      found.row_ends |= std::uint64_t{ends_row} << i;
      found.cell_ends |=
          std::uint64_t{ends_row || (state_ == state::cell_start && window[i] == dialect_.separator)} << i;
    }
    return found;
  }

  csv_dialect dialect_;
  bool has_extras_;
  state state_;
};

/// Whether whole lines, followed by padding, end within a quoted cell.
STAGEFUSE_NOINLINE inline bool ends_inside_quotes(std::string_view lines, const csv_dialect& dialect,
                                                  bool starts_inside) noexcept {
  csv_marker marker(dialect, starts_inside);
  for (std::size_t at = 0; at < lines.size(); at += window_bytes)
    marker(lines.data() + at, lines.size() - at);
  return marker.is_inside_quotes();
}

}  // namespace stagefuse::detail
