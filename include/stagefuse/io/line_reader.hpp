#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/task.hpp>
#include <stagefuse/io/input_file.hpp>
#include <stagefuse/io/splits.hpp>
#include <stagefuse/text/lines.hpp>

namespace stagefuse::detail {

/// Bytes after a block of lines that may be read, so that parsers can load whole words and vectors.
inline constexpr std::size_t block_padding = 64;

/// Reads a piece of a file in blocks of whole lines. As in Spark, a cut at offset n moves to just past the
/// first line ending at or after n, so neighbouring pieces agree on it without knowing of each other.
class line_reader {
 public:
  line_reader(const file_piece& piece, buffer<char>& memory, task& work)
      : task_(&work),
        file_(piece.file),
        end_(piece.end),
        cut_(piece.end),
        input_(*piece.file, piece.begin),
        memory_(&memory),
        offset_(piece.begin) {
    memory.clear();
    if (piece.begin != 0) skip_partial_line();
    own_begin_ = own_end_ = first_line_ = offset_;
  }

  /// The next lines, with their endings, or nothing once the piece is read. Valid until the next call.
  STAGEFUSE_NOINLINE std::string_view next() { return is_past_piece() ? std::string_view() : take_lines(0); }

  /// For a record that runs on: the last `kept` bytes of the last block, and then more lines, even from past
  /// the piece. Only at the end of the file are there none.
  STAGEFUSE_NOINLINE std::string_view extend(std::size_t kept) {
    // Doubling keeps the time that is spent on a long record linear.
    if (is_past_piece()) cut_ = offset_ + static_cast<std::int64_t>(kept);
    consumed_ -= kept;
    offset_ -= static_cast<std::int64_t>(kept);
    while (pending().size() < 2 * kept && read_more()) {
    }
    return take_lines(kept);
  }

  /// The offset in the file just past the last block.
  std::int64_t offset() const noexcept { return offset_; }
  /// Where the piece's first line begins, after any byte-order mark.
  std::int64_t first_line() const noexcept { return first_line_; }
  /// Where the piece's own lines end, as far as they have been read.
  std::int64_t own_end() const noexcept { return own_end_; }
  std::int64_t own_bytes() const noexcept { return own_end_ - own_begin_; }

 private:
  static constexpr std::string_view line_ends = "\n\r";

  bool is_past_piece() const noexcept { return own_end_ > end_; }
  std::size_t longest_line() const noexcept {
    return static_cast<std::size_t>(task_->whole->settings().max_line_bytes);
  }

  /// The first `kept` pending bytes were given out before.
  std::string_view take_lines(std::size_t kept) {
    std::size_t size = 0;
    for (std::size_t searched = kept; size == 0;) {
      const bool more = read_more();
      size = whole_lines(searched);
      if (!more) {
        if (size == 0) size = pending().size();
        break;
      }
      searched = pending().size() - 1;
      if (size == 0 && searched - kept > longest_line()) refuse_long_lines(pending().substr(kept));
    }
    std::string_view block = pending().substr(0, size);
    if (offset_ == 0) {
      block = without_byte_order_mark(block);
      first_line_ = static_cast<std::int64_t>(size - block.size());
    }
    if (block.size() > longest_line()) refuse_long_lines(block);
    consume(size);
    if (!is_past_piece()) own_end_ = offset_;
    return block;
  }

  STAGEFUSE_COLD void refuse_long_lines(std::string_view text) const {
    line_cutter cutter(offset_ == 0 ? without_byte_order_mark(text) : text);
    for (std::string_view line; cutter.next(line);) {
      if (line.size() <= longest_line()) continue;
      fail<parse_error>({"the line ", quote(line, 40), " is longer than options::max_line_bytes, ",
                         longest_line(), ", in ", quote(file_->path), " at byte ",
                         offset_ + (line.data() - pending().data())});
    }
  }

  std::string_view pending() const noexcept {
    return text_between(memory_->data() + consumed_, memory_->end());
  }

  void consume(std::size_t size) noexcept {
    consumed_ += size;
    offset_ += static_cast<std::int64_t>(size);
  }

  /// Returns false at the end of the file.
  bool read_more() {
    if (at_end_) return false;
    task_->poll();
    const std::size_t kept = pending().size();
    if (consumed_ != 0) std::memmove(memory_->data(), pending().data(), kept);
    consumed_ = 0;
    // Near the piece's end, read little more than the last line is likely to need.
    constexpr std::int64_t overshoot = 4096;
    const std::int64_t useful =
        std::max({cut_ - input_.offset(), overshoot, static_cast<std::int64_t>(kept)});
    const auto wanted =
        static_cast<std::size_t>(std::min(useful, task_->whole->settings().tuning.read_block_bytes));
    memory_->resize(kept + wanted + block_padding);
    const std::size_t got = input_.read_some(memory_->data() + kept, wanted);
    memory_->resize(kept + got);
    std::memset(memory_->end(), 0, block_padding);
    at_end_ = got == 0;
    return !at_end_;
  }

  /// The pending bytes up to the end of the line ending at `position`; 0 if there is none, or if it is a CR
  /// that an unread LF may follow.
  std::size_t through_ending(std::size_t position) const noexcept {
    const std::string_view text = pending();
    if (position == std::string_view::npos) return 0;
    if (text[position] == '\n') return position + 1;
    if (position + 1 == text.size()) return at_end_ ? position + 1 : 0;
    return position + (text[position + 1] == '\n' ? 2 : 1);
  }

  /// How many pending bytes are whole lines of this piece, given that none ends before `searched`.
  std::size_t whole_lines(std::size_t searched) const noexcept {
    std::string_view text = pending();
    const auto cut = static_cast<std::size_t>(cut_ - offset_);
    if (const std::size_t size = through_ending(text.find_first_of(line_ends, std::max(cut, searched))))
      return size;
    if (!at_end_ && text.ends_with('\r')) text.remove_suffix(1);
    const std::size_t last = text.substr(std::min(searched, text.size())).find_last_of(line_ends);
    return last == std::string_view::npos ? 0 : through_ending(searched + last);
  }

  void skip_partial_line() {
    for (bool more = true; more && offset_ <= end_;) {
      more = read_more();
      if (const std::size_t size = through_ending(pending().find_first_of(line_ends))) return consume(size);
      consume(pending().size() - (pending().ends_with('\r') ? 1 : 0));
    }
  }

  task* task_;
  const listed_file* file_;
  std::int64_t end_;
  std::int64_t cut_;  // `end_`, unless a record has run past it
  input_file input_;
  buffer<char>* memory_;
  std::size_t consumed_ = 0;  // bytes of memory_ already given out
  std::int64_t offset_;       // in the file, of the first pending byte
  std::int64_t first_line_ = 0;
  std::int64_t own_begin_ = 0;
  std::int64_t own_end_ = 0;
  bool at_end_ = false;
};

}  // namespace stagefuse::detail
