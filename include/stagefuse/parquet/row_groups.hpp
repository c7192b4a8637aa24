#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>

#include <stagefuse/core/task.hpp>
#include <stagefuse/io/splits.hpp>
#include <stagefuse/parquet/failure.hpp>
#include <stagefuse/parquet/field.hpp>

namespace stagefuse::detail {

/// Walks the row groups of a partition's pieces. Files are cut by size, without being opened, and a piece
/// takes each group whose middle row falls within its share of the file.
class row_groups {
 public:
  explicit row_groups(std::span<const file_piece> pieces) noexcept : pieces_(pieces) {}

  /// Moves to the next group that has rows. Returns false if there is none.
  STAGEFUSE_NOINLINE bool next() {
    for (group_.reset(); !pieces_.empty(); pieces_ = pieces_.subspan(1)) {
      if (reading_parquet(path(), [&] { return next_in_piece(); })) return true;
      file_.reset();
    }
    return false;
  }

  std::string_view path() const noexcept { return pieces_.front().file->path; }
  std::size_t rows() const { return static_cast<std::size_t>(group_->metadata()->num_rows()); }
  parquet_field whole_row(task_report& report) const { return {path(), *group_, report.input_bytes}; }

 private:
  void open_file() {
    parquet::ReaderProperties properties;
    properties.enable_buffered_stream();  // a page at a time, and not a group's whole column
    properties.set_page_checksum_verification(true);
    file_ =
        parquet::ParquetFileReader::OpenFile(pieces_.front().file->path, /*memory_map=*/false, properties);
    next_group_ = 0;
    rows_before_ = 0;
  }

  bool next_in_piece() {
    if (!file_) open_file();
    const file_piece& piece = pieces_.front();
    const parquet::FileMetaData& metadata = *file_->metadata();
    const double bytes_per_row =
        static_cast<double>(piece.file->size) / std::max(static_cast<double>(metadata.num_rows()), 1.0);
    while (next_group_ < metadata.num_row_groups()) {
      const int index = next_group_++;
      const auto count = static_cast<double>(metadata.RowGroup(index)->num_rows());
      if (count < 0) throw parquet::ParquetException("a row group has a negative number of rows");
      const double middle =
          std::min((rows_before_ + count / 2) * bytes_per_row, static_cast<double>(piece.file->size));
      rows_before_ += count;
      if (count == 0 || middle < static_cast<double>(piece.begin) || middle >= static_cast<double>(piece.end))
        continue;
      group_ = file_->RowGroup(index);
      return true;
    }
    return false;
  }

  std::span<const file_piece> pieces_;
  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::shared_ptr<parquet::RowGroupReader> group_;
  int next_group_ = 0;
  double rows_before_ = 0;
};

}  // namespace stagefuse::detail
