#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/io/file_source.hpp>

namespace stagefuse::detail {

STAGEFUSE_COLD inline void check_whole_records(const listed_file& file, std::int64_t bytes,
                                               std::int64_t record_bytes) {
  if (bytes % record_bytes == 0) return;
  fail<io_error>({"cannot read ", quote(file.path), ": its ", bytes, " bytes are not a whole number of ",
                  record_bytes, "-byte records"});
}

/// Walks a partition's pieces in blocks of whole records of one size. A record belongs to the piece in which
/// it begins.
class record_reader {
 public:
  record_reader(const file_source& source, task& work, std::int64_t partition, std::int64_t record_bytes)
      : source_(&source),
        task_(&work),
        pieces_(source.pieces_of(work, partition)),
        record_bytes_(record_bytes) {}

  /// Empty once the partition is read. Valid until the next call.
  STAGEFUSE_NOINLINE std::span<const char> next() {
    for (; !pieces_.empty(); pieces_ = pieces_.subspan(1), input_.reset()) {
      const file_piece& piece = pieces_.front();
      if (!input_) {
        source_->claim(*piece.file);
        input_.emplace(*piece.file, rounded_up(piece.begin));
      }
      const std::int64_t left = std::max<std::int64_t>(piece.end - input_->offset(), 0);
      fill(rounded_up(std::min(left, task_->whole->settings().tuning.read_block_bytes)));
      check_whole_records(*piece.file, input_->offset(), record_bytes_);
      task_->report.input_bytes += std::ssize(memory_);
      if (!memory_.empty()) return memory_.span();
    }
    return {};
  }

 private:
  std::int64_t rounded_up(std::int64_t bytes) const noexcept {
    return (bytes + record_bytes_ - 1) / record_bytes_ * record_bytes_;
  }

  /// Stops at the first read that ends with a record, so that those from a pipe need not wait for a full
  /// block.
  void fill(std::int64_t most) {
    memory_.resize(static_cast<std::size_t>(most));
    std::size_t size = 0;
    std::size_t got = 0;
    do {
      task_->poll();
      got = input_->read_some(memory_.data() + size, memory_.size() - size);
      size += got;
    } while (got != 0 && input_->offset() % record_bytes_ != 0);
    memory_.resize(size);
  }

  const file_source* source_;
  task* task_;
  std::span<const file_piece> pieces_;
  std::int64_t record_bytes_;
  std::optional<input_file> input_;
  buffer<char> memory_;
};

}  // namespace stagefuse::detail
