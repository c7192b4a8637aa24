#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include <stagefuse/io/csv/layout.hpp>
#include <stagefuse/io/csv/piece_start.hpp>
#include <stagefuse/io/line_blocks.hpp>

namespace stagefuse::detail {

/// Reads a partition's rows a block at a time, whatever the record type. A row belongs to the piece in which
/// its first line does.
class csv_row_reader {
 public:
  csv_row_reader(const file_source& source, const csv_options& options, std::span<const csv_member> members,
                 task& work, std::int64_t partition)
      : source_(&source),
        options_(&options),
        members_(members),
        task_(&work),
        blocks_(source, work, partition),
        finder_(options, members),
        cells_(options.null_values) {}

  /// None once the partition is read.
  STAGEFUSE_NOINLINE csv_rows next() {
    for (;;) {
      const std::string_view block = unfinished_.empty() ? next_block() : finish_row();
      if (block.empty()) return {};
      if (const csv_rows rows = own_rows_in(block); !rows.empty()) return rows;
    }
  }

  const csv_layout& layout() const noexcept { return *layout_; }
  csv_cell_reader& cells() noexcept { return cells_; }
  line_blocks& blocks() noexcept { return blocks_; }

  /// For a row that is not of the usual width, or is nearly empty. Returns whether it is a record.
  STAGEFUSE_NOINLINE bool admits(const csv_row& row) {
    if (row.is_ignored(layout_->spelling.dialect)) return false;
    if (filled_width(row) == 0) return is_blank_record(row);
    const std::size_t least = layout_->least_width;
    if (row.size() == layout_->width ||
        (least < layout_->width && row.size() >= least && filled_width(row) <= least))
      return true;
    const std::string_view text = row.text();
    blocks_.reject(*options_, text,
                   row.size() > layout_->width ? row[layout_->width].data() : text.data() + text.size(),
                   message({"expected ", layout_->width, " cells but found ", row.size()}));
    return false;
  }

  /// For a row whose cell in `column` the cell reader has just refused.
  STAGEFUSE_COLD void reject(const csv_row& row, std::size_t column, std::string_view member) {
    if (filled_width(row) == 0) return;
    // To skip what is ambiguous would drop good rows, such as those of each month's first twelve days.
    const csv_options strict;
    blocks_.reject(cells_.was_ambiguous() ? strict : *options_, row.text(), row[column].data(),
                   row.text() == layout_->header
                       ? "the header is repeated"
                       : message({quote(row[column], 200), " for ",
                                  member.empty() ? message({"cell ", column + 1}) : std::string(member), " ",
                                  cells_.fault()}));
  }

 private:
  /// A row of blank cells is a spreadsheet's spacing, unless that is how a record would be saved.
  bool is_blank_record(const csv_row& row) const noexcept {
    if (row.size() != layout_->width) return false;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const bool is_text = members_[i].holds == csv_member::kind::text && !row[layout_->columns[i]].empty();
      if (!members_[i].is_optional && !is_text) return false;
    }
    return true;
  }

  std::string_view next_block() {
    std::string_view block = blocks_.next();
    if (!blocks_.starts_piece() || block.empty()) return block;
    const file_piece& piece = blocks_.piece();
    if (piece.begin == 0 && piece.end == file_piece::to_the_end) {
      block = read_head(blocks_, block, blocks_.reader());
    } else {
      buffer<char> memory;
      line_reader top({piece.file}, memory, *task_);
      read_head(top, top.next(), top);
    }
    is_in_others_row_ =
        piece.begin != 0 && starts_inside_quotes(*source_, piece, layout_->spelling.dialect, *task_);
    return block;
  }

  /// Finds the layout from a file's first block, which it extends as needed and returns. How much is looked
  /// at depends on the text alone, not on how it was read.
  template <class Lines>
  std::string_view read_head(Lines& lines, std::string_view block, const line_reader& reader) {
    std::string_view head;
    for (std::size_t wanted = std::size_t{32} << 10;; wanted *= 2) {
      for (std::size_t before = 0; block.size() <= wanted && block.size() != before;)
        block = lines.extend(before = block.size());
      head = block.size() <= wanted
                 ? block
                 : block.substr(0, std::min(block.find_first_of("\r\n", wanted), block.size() - 1) + 1);
      if (block.size() <= wanted || finder_.reaches_data(head)) break;
      if (static_cast<std::int64_t>(wanted) > 2 * task_->whole->settings().max_line_bytes) {
        fail<parse_error>({"csvFile: there are not two rows in the first ", wanted, " bytes of ",
                           quote(blocks_.piece().file->path),
                           "; a quote may not be closed, or options::max_line_bytes is too low"});
      }
    }
    layout_ = &finder_.find(head, blocks_.piece().file->path);
    data_start_ = reader.first_line() + static_cast<std::int64_t>(layout_->data_start);
    cells_.adopt(layout_->spelling);
    return block;
  }

  std::string_view finish_row() {
    const std::size_t kept = std::exchange(unfinished_, {}).size();
    const std::string_view block = blocks_.extend(kept);
    if (block.size() > kept) return block;
    constexpr const char* reason = "a quote is never closed";
    std::string_view line;
    line_cutter cutter(block);
    cutter.next(line);
    // To skip it would be to skip all the rest of the file.
    if (std::string_view more; cutter.next(more))
      blocks_.fail_at(block.data(), message({"csvFile: ", reason, ", in the row ", quote(line, 200)}));
    blocks_.reject(*options_, line, line.data(), reason);
    return next_block();
  }

  csv_rows own_rows_in(std::string_view block) {
    csv_rows rows = index_.build(block, layout_->spelling.dialect, is_in_others_row_);
    if (is_in_others_row_) {
      if (rows.empty()) return rows;
      rows.take();
      is_in_others_row_ = false;
    }
    const std::int64_t start = blocks_.reader().offset() - std::ssize(block);
    const auto own = static_cast<std::size_t>(blocks_.reader().own_end() - start);
    const std::size_t whole = rows.empty() ? rows.offset() : rows.row_bounds.back();
    if (index_.ends_inside_quotes() && whole < own) unfinished_ = block.substr(whole);
    if (own < block.size()) {
      const auto last = std::lower_bound(rows.row_bounds.begin(), rows.row_bounds.end(), own);
      if (last != rows.row_bounds.end()) rows.row_bounds = {rows.row_bounds.begin(), last + 1};
    }
    while (!rows.empty() && start + static_cast<std::int64_t>(rows.offset()) < data_start_) rows.take();
    if (std::ssize(block) > task_->whole->settings().max_line_bytes) refuse_long_rows(rows);
    cells_.begin_block(block.size());
    return rows;
  }

  STAGEFUSE_COLD void refuse_long_rows(csv_rows rows) {
    const std::int64_t limit = task_->whole->settings().max_line_bytes;
    const auto check = [&](std::string_view row) {
      if (std::ssize(row) <= limit) return;
      blocks_.fail_at(row.data(), message({"csvFile: the row ", quote(row, 40),
                                           " is longer than options::max_line_bytes, ", limit,
                                           "; a quote may not be closed"}));
    };
    while (!rows.empty()) check(rows.take().text());
    check(unfinished_);
  }

  const file_source* source_;
  const csv_options* options_;
  std::span<const csv_member> members_;
  task* task_;
  line_blocks blocks_;
  csv_layout_finder finder_;
  const csv_layout* layout_ = nullptr;
  std::int64_t data_start_ = 0;
  csv_index index_;
  csv_cell_reader cells_;
  bool is_in_others_row_ = false;  // the piece began within quotes, and that row has not ended yet
  std::string_view unfinished_;    // the end of the last block, if a row of this piece runs on
};

}  // namespace stagefuse::detail
