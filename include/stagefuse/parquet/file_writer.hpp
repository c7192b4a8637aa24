#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <arrow/io/file.h>
#include <parquet/exception.h>
#include <parquet/file_writer.h>
#include <parquet/properties.h>

#include <stagefuse/io/compression.hpp>
#include <stagefuse/io/output_file.hpp>
#include <stagefuse/parquet/pending_column.hpp>

namespace stagefuse::detail {

/// Writes one Parquet file. A row group is held in memory until it ends, so its size is bounded.
class parquet_file_writer {
 public:
  STAGEFUSE_COLD parquet_file_writer(const file_to_write& file, const parquet::schema::NodePtr& schema,
                                     compression packing)
      : name_(file.name) {
    writing([&] {
      parquet::WriterProperties::Builder properties;
      properties.enable_page_checksum()->compression(packing == compression::gzip ? parquet::Compression::GZIP
                                                     : packing == compression::zstd
                                                         ? parquet::Compression::ZSTD
                                                         : parquet::Compression::SNAPPY);
      PARQUET_ASSIGN_OR_THROW(stream_, arrow::io::FileOutputStream::Open(file.path.string()));
      writer_ = parquet::ParquetFileWriter::Open(
          stream_, std::static_pointer_cast<parquet::schema::GroupNode>(schema), properties.build());
    });
    columns_.resize(static_cast<std::size_t>(writer_->num_columns()));
  }

  template <named_struct T>
  void record(const T& row) {
    detail::add_to_columns(row, columns_.data(), {});
    if (++pending_rows_ == batch_rows || pending_bytes() >= batch_bytes) write_batch();
  }

  /// Returns the size of the file.
  STAGEFUSE_COLD std::int64_t finish() {
    if (pending_rows_ != 0) write_batch();
    std::int64_t size = 0;
    writing([&] {
      writer_->Close();
      PARQUET_ASSIGN_OR_THROW(size, stream_->Tell());
      PARQUET_THROW_NOT_OK(stream_->Close());
    });
    return size;
  }

 private:
  static constexpr std::int64_t batch_rows = 1024;
  static constexpr std::size_t batch_bytes = std::size_t{1} << 20;
  static constexpr std::int64_t group_rows = std::int64_t{1} << 20;
  static constexpr std::size_t group_bytes = std::size_t{64} << 20;  // before they are encoded

  template <class Call>
  void writing(const Call& call) const {
    try {
      call();
    } catch (const parquet::ParquetException& failure) {
      fail<io_error>({"cannot write ", quote(name_), ": ", failure.what()});
    }
  }

  std::size_t pending_bytes() const noexcept {
    std::size_t total = 0;
    for (const pending_column& column : columns_) total += column.bytes();
    return total;
  }

  STAGEFUSE_NOINLINE void write_batch() {
    writing([&] {
      if (group_ == nullptr || group_->num_rows() + pending_rows_ > group_rows ||
          bytes_in_group_ >= group_bytes) {
        group_ = writer_->AppendBufferedRowGroup();  // which writes out the one before
        bytes_in_group_ = 0;
      }
      bytes_in_group_ += pending_bytes();
      for (int index = 0; pending_column & column : columns_) column.hand_to(*group_->column(index++));
    });
    pending_rows_ = 0;
  }

  std::string name_;
  std::shared_ptr<arrow::io::FileOutputStream> stream_;
  std::unique_ptr<parquet::ParquetFileWriter> writer_;
  parquet::RowGroupWriter* group_ = nullptr;
  std::vector<pending_column> columns_;
  std::int64_t pending_rows_ = 0;
  std::size_t bytes_in_group_ = 0;
};

}  // namespace stagefuse::detail
