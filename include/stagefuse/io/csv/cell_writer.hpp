#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include <stagefuse/core/bytes.hpp>
#include <stagefuse/core/error.hpp>
#include <stagefuse/io/output.hpp>
#include <stagefuse/io/save_options.hpp>
#include <stagefuse/platform/byte_vector.hpp>
#include <stagefuse/text/write_value.hpp>

namespace stagefuse::detail {

/// Spells values as CSV cells, so that each reads back as it was. Every cell is followed by the separator,
/// and `end_row` turns the last of those into the line's end.
class csv_cell_writer {
 public:
  STAGEFUSE_COLD csv_cell_writer(const char* action_name, const save_options& options)
      : name_(action_name), separator_(options.separator), null_(options.null_value) {
    constexpr std::string_view usable = "\t\x01\x1f !$%&'()*,/;<=>?@[\\]^_`{|}~";
    if (usable.find(separator_) == std::string_view::npos)
      fail({name_, ": the separator cannot be ", quote({&separator_, 1}), ", which values or quoting need"});
    if (!null_.empty() && (has_risky_ends(null_) || null_.find_first_of({',', ';', '\t', '|', '"', '\r', '\n',
                                                                         separator_}) != std::string::npos))
      fail({name_, ": null_value cannot be ", quote(null_), ", which would need quotes"});
  }

  static void begin_file(output&) noexcept {}
  static void end_row(output& out) noexcept { out.replace_last('\n'); }

  STAGEFUSE_INLINE void text(output& out, std::string_view cell) const {
    char* const at = out.room_for(cell.size() + vector_bytes);
    if (copy_finds_special(cell, at) || has_risky_ends(cell) || cell == null_) return quoted(out, cell);
    end_cell(out, at + cell.size());
  }

  template <plain_value T>
  STAGEFUSE_INLINE void value(output& out, const T& cell) const {
    char* const at = out.room_for(longest_value_text + 1);
    char* const end = detail::write_value(at, cell);
    if (!null_.empty()) [[unlikely]]
      check_not_null({at, end});
    end_cell(out, end);
  }

  STAGEFUSE_INLINE void null(output& out) const {
    if (!null_.empty()) out.write(null_);
    out.write(separator_);
  }

  /// A null that is alone in its row. A blank line would be skipped by every reader.
  STAGEFUSE_NOINLINE void lone_null(output& out, bool is_text) const {
    if (!null_.empty()) return null(out);
    if (is_text) {
      fail({name_,
            ": in a single column, a null could not be told from an empty string; give null_value a text"});
    }
    quoted(out, {});
  }

  STAGEFUSE_NOINLINE void quoted(output& out, std::string_view cell) const {
    out.write('"');
    for (std::size_t mark = 0; (mark = cell.find('"')) != std::string_view::npos;
         cell.remove_prefix(mark + 1)) {
      out.write(cell.substr(0, mark + 1));
      out.write('"');
    }
    out.write(cell);
    out.write('"');
    out.write(separator_);
  }

  const char* action_name() const noexcept { return name_; }

 private:
  static constexpr std::size_t vector_bytes = 16;

  /// Readers may trim spaces, skip a comment or drop a byte-order mark.
  static STAGEFUSE_INLINE bool has_risky_ends(std::string_view cell) noexcept {
    return cell.empty() || cell.front() == ' ' || cell.back() == ' ' || cell.front() == '#' ||
           (cell.front() == '\xEF' && cell.starts_with("\xEF\xBB\xBF"));
  }

  /// Every usual separator counts, so that a reader which detects it cannot be misled.
  STAGEFUSE_INLINE bool has_special(byte_vector bytes) const noexcept {
    return (bytes.equals(',') | bytes.equals(';') | bytes.between('\t', '\n') | bytes.equals('|') |
            bytes.equals('"') | bytes.equals('\r') | bytes.equals(separator_))
               .bits() != 0;
  }

  /// Copies the cell, unless it finds a byte that calls for quotes.
  STAGEFUSE_INLINE bool copy_finds_special(std::string_view cell, char* to) const noexcept {
    if (cell.size() > longest_short_text) return copy_long_finds_special(cell, to);
    const two_words words = load_short(cell.data(), cell.size());
    std::memcpy(to, &words, sizeof words);
    return has_special(byte_vector::from_words(words.low, words.high));
  }

  STAGEFUSE_NOINLINE bool copy_long_finds_special(std::string_view cell, char* to) const noexcept {
    for (std::size_t next = 0; next < cell.size(); next += vector_bytes) {
      const std::size_t at = std::min(next, cell.size() - vector_bytes);
      if (has_special(byte_vector::load(cell.data() + at))) return true;
      std::memcpy(to + at, cell.data() + at, vector_bytes);
    }
    return false;
  }

  STAGEFUSE_INLINE void end_cell(output& out, char* end) const noexcept {
    *end = separator_;
    out.advance_to(end + 1);
  }

  STAGEFUSE_NOINLINE void check_not_null(std::string_view cell) const {
    if (cell == null_)
      fail({name_, ": the value ", cell, " would read back as null; choose another null_value"});
  }

  const char* name_;
  char separator_;
  std::string null_;
};

}  // namespace stagefuse::detail
