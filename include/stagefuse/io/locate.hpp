#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <stagefuse/core/error.hpp>
#include <stagefuse/io/input_file.hpp>

namespace stagefuse::detail {

/// Counts from 1, and columns in bytes.
struct text_position {
  std::int64_t line = 1;
  std::int64_t column = 1;
};

/// Reads the file again up to `offset`: a task that starts mid-file does not know its line numbers.
STAGEFUSE_COLD inline text_position position_at(const listed_file& file, std::int64_t offset) {
  text_position position;
  input_file input(file, 0);
  std::array<char, 16384> block{};
  char previous = 0;
  while (const std::size_t got = input.read_some(
             block.data(), std::min(block.size(), static_cast<std::size_t>(offset - input.offset())))) {
    for (const char byte : std::string_view(block.data(), got)) {
      position.line += byte == '\r' || (byte == '\n' && previous != '\r') ? 1 : 0;
      position.column = byte == '\r' || byte == '\n' ? 1 : position.column + 1;
      previous = byte;
    }
  }
  return position;
}

/// Call while handling `failure`. If its text lies in `block`, which ends at `end_offset` in the file, the
/// error is thrown again with its place; if not, unchanged.
[[noreturn]] STAGEFUSE_COLD inline void rethrow_located(const parse_error& failure, const listed_file& file,
                                                        std::string_view block, std::int64_t end_offset) {
  const std::size_t within = failure.offset_in(block);
  if (within == std::string_view::npos) throw;
  if (file.is_stream) fail<parse_error>({failure.what(), ", in ", quote(file.path)});
  const text_position at = position_at(file, end_offset - static_cast<std::int64_t>(block.size() - within));
  fail<parse_error>(
      {failure.what(), ", in ", quote(file.path), " at line ", at.line, ", column ", at.column});
}

}  // namespace stagefuse::detail
