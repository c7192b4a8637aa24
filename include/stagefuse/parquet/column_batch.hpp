#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include <parquet/column_reader.h>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/parquet/failure.hpp>
#include <stagefuse/parquet/field.hpp>

namespace stagefuse::detail {

/// Decodes one column of a row group, a few entries at a time.
class column_batch {
 public:
  /// Few enough that the batches of several columns stay in the cache.
  static constexpr std::size_t capacity = 1024;

  STAGEFUSE_COLD column_batch(const parquet_field& field, std::string_view wanted)
      : field_(field), reader_(field.open_column(wanted)) {
    static_assert(sizeof(parquet::ByteArray) >= sizeof(parquet::Int96));
    values_.resize(capacity * sizeof(parquet::ByteArray));
    // libparquet leaves alone the levels of a column that needs none.
    definitions_.assign(capacity, 0);
    repetitions_.assign(capacity, 0);
  }

  /// Returns how many entries there now are: 0 at the end of the column. Earlier values, and the bytes that
  /// they point to, are gone.
  STAGEFUSE_NOINLINE std::size_t read() {
    return reading_parquet(field_.path(), [&] {
      switch (reader_->type()) {
        case parquet::Type::BOOLEAN:
          return read_as<parquet::BooleanType>();
        case parquet::Type::INT32:
          return read_as<parquet::Int32Type>();
        case parquet::Type::INT64:
          return read_as<parquet::Int64Type>();
        case parquet::Type::INT96:
          return read_as<parquet::Int96Type>();
        case parquet::Type::FLOAT:
          return read_as<parquet::FloatType>();
        case parquet::Type::DOUBLE:
          return read_as<parquet::DoubleType>();
        case parquet::Type::BYTE_ARRAY:
          return read_as<parquet::ByteArrayType>();
        default:
          return read_as<parquet::FLBAType>();
      }
    });
  }

  const parquet_field& field() const noexcept { return field_; }
  parquet::Type::type physical_type() const { return reader_->type(); }
  const parquet::LogicalType& logical_type() const { return *reader_->descr()->logical_type(); }
  std::size_t fixed_length() const { return static_cast<std::size_t>(reader_->descr()->type_length()); }

  int definition(std::size_t entry) const noexcept { return definitions_[entry]; }
  int repetition(std::size_t entry) const noexcept { return repetitions_[entry]; }

  /// Of the entries that are not null.
  std::size_t value_count() const noexcept { return value_count_; }

  /// `Stored` is the physical type, or its unsigned twin.
  template <class Stored>
  std::span<const Stored> values() const noexcept {
    return {static_cast<const Stored*>(static_cast<const void*>(values_.data())), value_count_};
  }

 private:
  template <class Physical>
  std::size_t read_as() {
    std::int64_t values = 0;
    const std::int64_t entries = static_cast<parquet::TypedColumnReader<Physical>&>(*reader_).ReadBatch(
        capacity, definitions_.data(), repetitions_.data(),
        static_cast<typename Physical::c_type*>(static_cast<void*>(values_.data())), &values);
    value_count_ = static_cast<std::size_t>(values);
    return static_cast<std::size_t>(entries);
  }

  parquet_field field_;
  std::shared_ptr<parquet::ColumnReader> reader_;
  buffer<std::int16_t> definitions_;
  buffer<std::int16_t> repetitions_;
  buffer<std::byte> values_;
  std::size_t value_count_ = 0;
};

}  // namespace stagefuse::detail
