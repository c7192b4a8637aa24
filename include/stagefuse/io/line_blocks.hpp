#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <stagefuse/io/bad_rows.hpp>
#include <stagefuse/io/file_source.hpp>
#include <stagefuse/io/line_reader.hpp>
#include <stagefuse/io/locate.hpp>

namespace stagefuse::detail {

/// Walks a partition's pieces in blocks of whole lines, and says where in its file a fault lies.
class line_blocks {
 public:
  line_blocks(const file_source& source, task& work, std::int64_t partition)
      : source_(&source), task_(&work), pieces_(source.pieces_of(work, partition)) {}

  /// The next lines, or nothing once the partition is read. They are valid until the next call, and
  /// `block_padding` bytes after them may be read.
  STAGEFUSE_NOINLINE std::string_view next() {
    starts_piece_ = false;
    while (!pieces_.empty()) {
      if (reader_)
        count_lines_to(block_.size());
      else
        open_piece();
      if (!adopt(reader_->next()).empty()) return block_;
      reader_.reset();
      pieces_ = pieces_.subspan(1);
    }
    return {};
  }

  /// As `line_reader::extend`.
  std::string_view extend(std::size_t kept) {
    starts_piece_ = false;
    count_lines_to(block_.size() - kept);
    return adopt(reader_->extend(kept));
  }

  bool starts_piece() const noexcept { return starts_piece_; }
  const file_piece& piece() const noexcept { return pieces_.front(); }
  const line_reader& reader() const noexcept { return *reader_; }

  /// Throws a `parse_error` that says where `culprit`, a byte of the block, is.
  [[noreturn]] STAGEFUSE_COLD void fail_at(const char* culprit, std::string_view what) {
    detail::fail_at(what, *piece().file, position_of(culprit));
  }

  /// Call while handling `failure`. It is thrown again, with its place if its text lies in the block.
  [[noreturn]] STAGEFUSE_COLD void rethrow_located(const parse_error& failure) {
    const std::size_t within = failure.offset_in(block_);
    if (within == std::string_view::npos) throw;
    fail_at(block_.data() + within, failure.what());
  }

  /// Deals with a bad row of the block as `rule.skip_bad_rows` and `rule.on_bad_row` say.
  template <class Options>
  STAGEFUSE_COLD void reject(const Options& rule, std::string_view row, const char* culprit,
                             std::string reason) {
    if (!rule.skip_bad_rows && !rule.on_bad_row)
      fail_at(culprit, message({source_->name(), ": ", reason, ", in the row ", quote(row, 200)}));
    ++task_->report.bad_rows;
    if (!rule.on_bad_row) return;
    const text_position at = position_of(culprit);
    source_->hand_over({piece().file->path, at.line, at.column, std::string(row), std::move(reason)},
                       rule.on_bad_row);
  }

 private:
  static constexpr std::int64_t uncounted = 0;

  void open_piece() {
    source_->claim(*piece().file);
    reader_.emplace(piece(), memory_, *task_);
    starts_piece_ = true;
    bytes_reported_ = 0;
    // Lines are counted only once a fault needs them, but a pipe cannot be read again for that.
    line_ = piece().file->is_stream ? 1 : uncounted;
  }

  std::string_view adopt(std::string_view block) noexcept {
    task_->report.input_bytes += reader_->own_bytes() - std::exchange(bytes_reported_, reader_->own_bytes());
    line_start_ = 0;
    return block_ = block;
  }

  /// Moves the count on to the line that holds this byte of the block, and returns the byte's column.
  std::int64_t count_lines_to(std::size_t offset) noexcept {
    if (line_ == uncounted) return 0;
    const text_position at = position_after(block_.substr(line_start_, offset - line_start_), line_);
    line_ = at.line;
    line_start_ = offset - static_cast<std::size_t>(at.column - 1);
    return at.column;
  }

  STAGEFUSE_COLD text_position position_of(const char* culprit) {
    if (line_ == uncounted) line_ = 1 + lines_before_block();
    const auto offset = static_cast<std::size_t>(culprit - block_.data());
    for (; line_start_ > offset; --line_start_) {  // a fault before the last one, as in a row of many lines
      const char byte = block_[line_start_ - 1];
      if (byte == '\n' || (byte == '\r' && !block_.substr(line_start_).starts_with('\n'))) --line_;
    }
    while (line_start_ != 0 && !is_line_end(block_[line_start_ - 1])) --line_start_;
    const std::int64_t column = count_lines_to(offset);
    return {line_, column};
  }

  std::int64_t lines_before_block() const {
    std::int64_t total = 0;
    for (const file_piece* earlier = &piece(); earlier->begin != 0;) {
      --earlier;
      total += source_->notes_on(*task_, *earlier).lines.get([&] { return lines_in(*earlier); });
    }
    const std::int64_t start = reader_->offset() - std::ssize(block_);
    return start <= reader_->first_line() ? total
                                          : total + lines_in({piece().file, piece().begin, start - 1});
  }

  STAGEFUSE_COLD std::int64_t lines_in(const file_piece& stretch) const {
    buffer<char> memory;
    line_reader again(stretch, memory, *task_);
    std::int64_t total = 0;
    for (std::string_view lines; !(lines = again.next()).empty();) total = position_after(lines, total).line;
    return total;
  }

  const file_source* source_;
  task* task_;
  std::span<const file_piece> pieces_;
  buffer<char> memory_;
  std::optional<line_reader> reader_;
  std::string_view block_;
  bool starts_piece_ = false;
  std::int64_t bytes_reported_ = 0;
  std::int64_t line_ = uncounted;  // the number of the line that begins at `line_start_` in the block
  std::size_t line_start_ = 0;
};

}  // namespace stagefuse::detail
