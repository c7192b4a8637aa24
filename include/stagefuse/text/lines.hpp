#pragma once

#include <string_view>

#include <stagefuse/text/scanner.hpp>
#include <stagefuse/text/text_range.hpp>

namespace stagefuse {
namespace detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline std::string_view without_byte_order_mark(std::string_view text) noexcept {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return text;
}

class line_cutter {
 public:
  line_cutter() = default;
  STAGEFUSE_INLINE explicit line_cutter(std::string_view text) noexcept
      : start_(text.data()), ends_(text, {}) {}

  STAGEFUSE_INLINE bool next(std::string_view& line) noexcept {
    if (start_ == ends_.end()) return false;
    const char* stop = ends_.next();
    line = text_between(start_, stop);
    start_ = stop;
    if (start_ != ends_.end()) [[likely]] {
      ++start_;
      if (*stop == '\r' && start_ != ends_.end() && *start_ == '\n') start_ = ends_.next() + 1;
    }
    return true;
  }

 private:
  struct line_ends {
    STAGEFUSE_INLINE std::uint64_t operator()(const char* text, std::size_t size) const noexcept {
      return matching_bytes(text, size,
                            [](byte_vector bytes) { return bytes.equals('\n') | bytes.equals('\r'); });
    }
  };

  const char* start_ = nullptr;
  scanner<line_ends> ends_;
};

/// The lines of a whole document, which may begin with a byte-order mark.
struct document_line_cutter : line_cutter {
  using pattern = no_pattern;

  document_line_cutter() = default;
  STAGEFUSE_INLINE document_line_cutter(std::string_view text, pattern) noexcept
      : line_cutter(without_byte_order_mark(text)) {}
};

struct lines_function {
  template <text_like Text>
  [[nodiscard]] auto operator()(Text&& text) const {
    return text_range<document_line_cutter, held_text_t<Text>>(std::forward<Text>(text));
  }
};

}  // namespace detail

/// `lines(text)`: a range of `string_view`, one for each line, exactly as `textFile` would give them. A line
/// ends with LF, CRLF or CR, the last needs no ending, and a leading byte-order mark is dropped.
inline constexpr detail::lines_function lines;

}  // namespace stagefuse
