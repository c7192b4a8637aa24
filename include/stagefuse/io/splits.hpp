#pragma once

// How files are dealt into partitions.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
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
  /// Whole files. As in Spark, a partition takes them in order until it holds ceil(total / wanted) bytes.
  STAGEFUSE_COLD void deal_whole(std::vector<listed_file> files, std::optional<std::int64_t> wanted,
                                 std::int64_t parallelism) {
    files_ = std::move(files);
    for (const listed_file& file : files_) pieces_.push_back({&file});
    group(even_share(wanted.value_or(default_count(parallelism))));
  }

  /// Files that can be cut anywhere. A wanted count follows Spark: pieces of floor(total / wanted) bytes, one
  /// to a partition. By default small files share partitions, and none is cut below 4 MiB.
  STAGEFUSE_COLD void deal_cut(std::vector<listed_file> files, std::optional<std::int64_t> wanted,
                               std::int64_t parallelism) {
    constexpr std::int64_t smallest_cut = 4 << 20;
    files_ = std::move(files);
    const std::int64_t share =
        wanted ? std::max<std::int64_t>(total_bytes() / *wanted, 1) : even_share(default_count(parallelism));
    for (const listed_file& file : files_) {
      if (is_empty(file)) continue;
      if (wanted)
        cut_as_spark(file, share);
      else
        cut_evenly(file, std::max<std::int64_t>(
                             std::min((file.size + share - 1) / share, file.size / smallest_cut), 1));
    }
    group(wanted ? 0 : share - share / 8);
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

  std::int64_t total_bytes() const noexcept {
    std::int64_t total = 0;
    for (const listed_file& file : files_) total += file.size;
    return total;
  }

  std::int64_t default_count(std::int64_t parallelism) const {
    return default_partitions(static_cast<double>(total_bytes()), parallelism);
  }

  std::int64_t even_share(std::int64_t count) const noexcept {
    return std::max<std::int64_t>((total_bytes() + count - 1) / count, 1);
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

  void group(std::int64_t enough_bytes) {
    std::int64_t held = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      held += pieces_[i].size();
      if (held < enough_bytes && i + 1 < pieces_.size()) continue;
      ends_.push_back(i + 1);
      held = 0;
    }
  }

  std::vector<listed_file> files_;
  std::vector<file_piece> pieces_;  // point into files_
  std::vector<std::size_t> ends_;   // of each partition's run of pieces
};

}  // namespace stagefuse::detail
