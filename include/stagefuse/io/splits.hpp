#pragma once

// How files are dealt into partitions.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <stagefuse/core/partitioner.hpp>
#include <stagefuse/io/input_file.hpp>

namespace stagefuse::detail {

/// A stretch of a file. The last runs to wherever the file turns out to end.
struct file_piece {
  static constexpr std::int64_t to_the_end = std::numeric_limits<std::int64_t>::max();

  const listed_file* file = nullptr;
  std::int64_t begin = 0;
  std::int64_t end = to_the_end;

  std::int64_t size() const noexcept { return std::min(end, file->size) - begin; }
};

class file_splits {
 public:
  /// Whole files. With a wanted count, as in Spark, a partition takes them in order until it holds
  /// ceil(total / wanted) bytes. By default partitions take about equal work.
  STAGEFUSE_COLD void deal_whole(std::vector<listed_file> files, std::optional<std::int64_t> wanted,
                                 std::int64_t parallelism) {
    files_ = std::move(files);
    for (const listed_file& file : files_) pieces_.push_back({&file});
    if (wanted)
      group_by_bytes(even_share(total(bytes_of), *wanted));
    else
      group_by_work(default_count(parallelism));
  }

  /// Files that can be cut anywhere, if they are seekable. A wanted count follows Spark: pieces of
  /// floor(total / wanted) bytes, one to a partition. By default small files share partitions, and none is
  /// cut below 4 MiB.
  STAGEFUSE_COLD void deal_cut(std::vector<listed_file> files, std::optional<std::int64_t> wanted,
                               std::int64_t parallelism) {
    constexpr std::int64_t smallest_cut = 4 << 20;
    files_ = std::move(files);
    const std::int64_t share = wanted ? std::max<std::int64_t>(total(bytes_of) / *wanted, 1)
                                      : even_share(total(work_of), default_count(parallelism));
    for (const listed_file& file : files_) {
      if (is_empty(file)) continue;
      if (!file.is_seekable())
        pieces_.push_back({&file});
      else if (wanted)
        cut_as_spark(file, share);
      else
        cut_evenly(file, std::max<std::int64_t>(
                             std::min((file.size + share - 1) / share, file.size / smallest_cut), 1));
    }
    if (wanted)
      group_by_bytes(0);
    else
      group_by_work(default_count(parallelism));
  }

  const std::vector<listed_file>& files() const noexcept { return files_; }
  std::int64_t partitions() const noexcept { return std::ssize(ends_); }

  std::span<const file_piece> pieces_of(std::int64_t partition) const noexcept {
    const auto index = static_cast<std::size_t>(partition);
    return std::span(pieces_).first(ends_[index]).subspan(index == 0 ? 0 : ends_[index - 1]);
  }

 private:
  static bool is_empty(const listed_file& file) {
    char byte = 0;
    return file.size == 0 && !file.is_stream && input_file(file, 0).read_some(&byte, 1) == 0;
  }

  using measure = std::int64_t (*)(const file_piece&);

  static std::int64_t bytes_of(const file_piece& piece) noexcept { return piece.size(); }

  /// In bytes of plain text that take as long to read. Opening a file counts, so tiny ones are dealt by
  /// number.
  static std::int64_t work_of(const file_piece& piece) noexcept {
    constexpr std::int64_t opening = 8 << 10;
    constexpr std::int64_t usual_ratio = 4;
    return opening + piece.size() * (piece.file->packing == compression::none ? 1 : usual_ratio);
  }

  std::int64_t total(measure of) const {
    std::int64_t sum = 0;
    for (const listed_file& file : files_) sum += of({&file});
    return sum;
  }

  static std::int64_t even_share(std::int64_t amount, std::int64_t count) noexcept {
    return std::max<std::int64_t>((amount + count - 1) / count, 1);
  }

  std::int64_t default_count(std::int64_t parallelism) const {
    return default_partitions(static_cast<double>(total(work_of)), parallelism);
  }

  void cut_as_spark(const listed_file& file, std::int64_t size) {
    std::int64_t begin = 0;
    for (; file.size - begin > size + size / 10; begin += size)
      pieces_.push_back({&file, begin, begin + size});
    pieces_.push_back({&file, begin});
  }

  void cut_evenly(const listed_file& file, std::int64_t count) {
    const std::int64_t size = file.size / count;
    for (std::int64_t i = 1; i < count; ++i) pieces_.push_back({&file, (i - 1) * size, i * size});
    pieces_.push_back({&file, (count - 1) * size});
  }

  void group_by_bytes(std::int64_t enough) {
    std::int64_t held = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      held += pieces_[i].size();
      if (held < enough && i + 1 < pieces_.size()) continue;
      ends_.push_back(i + 1);
      held = 0;
    }
  }

  /// Into at most `count` partitions, each of which ends nearest to an even share of what is left.
  void group_by_work(std::int64_t count) {
    std::int64_t left = 0;
    for (const file_piece& piece : pieces_) left += work_of(piece);
    std::int64_t held = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      held += work_of(pieces_[i]);
      if (i + 1 < pieces_.size() && held + work_of(pieces_[i + 1]) / 2 < left / count) continue;
      ends_.push_back(i + 1);
      left -= std::exchange(held, 0);
      --count;
    }
  }

  std::vector<listed_file> files_;
  std::vector<file_piece> pieces_;  // point into files_
  std::vector<std::size_t> ends_;   // of each partition's run of pieces
};

}  // namespace stagefuse::detail
