#pragma once

#include <cstdint>
#include <string_view>

#include <stagefuse/core/error.hpp>
#include <stagefuse/io/input_file.hpp>
#include <stagefuse/text/ascii.hpp>
#include <stagefuse/text/lines.hpp>

namespace stagefuse::detail {

/// Counts from 1, and columns in bytes.
struct text_position {
  std::int64_t line = 1;
  std::int64_t column = 1;
};

/// Where `text` ends, if it starts at the beginning of `line`.
STAGEFUSE_NOINLINE inline text_position position_after(std::string_view text, std::int64_t line) noexcept {
  std::string_view last;
  for (line_cutter cutter(text); cutter.next(last);) ++line;
  if (text.empty() || is_line_end(text.back())) return {line, 1};
  return {line - 1, std::ssize(last) + 1};
}

[[noreturn]] STAGEFUSE_COLD inline void fail_at(std::string_view what, const listed_file& file,
                                                text_position at) {
  fail<parse_error>({what, ", in ", quote(file.path), " at line ", at.line, ", column ", at.column});
}

/// Call while handling `failure`. If its text lies in `text`, which is all of the file, the error is thrown
/// again with its place; if not, unchanged.
[[noreturn]] STAGEFUSE_COLD inline void rethrow_located(const parse_error& failure, const listed_file& file,
                                                        std::string_view text) {
  const std::size_t within = failure.offset_in(text);
  if (within == std::string_view::npos) throw;
  fail_at(failure.what(), file, position_after(text.substr(0, within), 1));
}

}  // namespace stagefuse::detail
