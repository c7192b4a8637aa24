#pragma once

// Takes records apart into columns. parquet/field.hpp explains the levels.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

#include <arrow/util/utf8.h>
#include <parquet/column_writer.h>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/parquet/schema.hpp>

namespace stagefuse::detail {

/// Where in its row the next entry goes.
struct entry_levels {
  int definition = 0;
  int repetition = 0;
  int list_depth = 0;
};

/// The entries of one column that libparquet has not been given yet.
class pending_column {
 public:
  pending_column() { arrow::util::InitializeUTF8(); }

  void add_null(entry_levels at) {
    definitions_.emplace_back(static_cast<std::int16_t>(at.definition));
    repetitions_.emplace_back(static_cast<std::int16_t>(at.repetition));
  }

  template <class Stored>
  void add(entry_levels at, Stored value) {
    add_null(at);
    std::memcpy(extend_values(sizeof value), &value, sizeof value);
  }

  void add(entry_levels at, std::string_view text) {
    if (text.size() > std::numeric_limits<std::int32_t>::max() || !arrow::util::ValidateUTF8(text))
      fail({"saveAsParquetFile: ", quote(text, 200),
            " is not UTF-8 of under 2 GiB, as Parquet's strings must be"});
    add_null(at);
    text.copy(extend_values(text.size()), text.size());
    strings_.emplace_back(static_cast<std::uint32_t>(text.size()), nullptr);
  }

  std::size_t bytes() const noexcept {
    return values_.size() + 2 * sizeof(std::int16_t) * definitions_.size();
  }

  STAGEFUSE_NOINLINE void hand_to(parquet::ColumnWriter& writer) {
    switch (writer.type()) {
      case parquet::Type::BOOLEAN:
        return write_as<parquet::BooleanType>(writer, values_.data());
      case parquet::Type::INT32:
        return write_as<parquet::Int32Type>(writer, values_.data());
      case parquet::Type::INT64:
        return write_as<parquet::Int64Type>(writer, values_.data());
      case parquet::Type::FLOAT:
        return write_as<parquet::FloatType>(writer, values_.data());
      case parquet::Type::DOUBLE:
        return write_as<parquet::DoubleType>(writer, values_.data());
      default:
        return write_as<parquet::ByteArrayType>(writer, pointed_strings());
    }
  }

 private:
  char* extend_values(std::size_t size) {
    values_.resize(values_.size() + size);
    return values_.end() - size;
  }

  /// Only now have their bytes stopped moving.
  const parquet::ByteArray* pointed_strings() {
    values_.reserve(1);  // so that not even an empty string has a null pointer
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(values_.data());
    for (parquet::ByteArray& text : strings_) text.ptr = std::exchange(bytes, bytes + text.len);
    return strings_.data();
  }

  template <class Physical>
  void write_as(parquet::ColumnWriter& writer, const void* values) {
    static_cast<parquet::TypedColumnWriter<Physical>&>(writer).WriteBatch(
        std::ssize(definitions_), definitions_.data(), repetitions_.data(),
        static_cast<const typename Physical::c_type*>(values));
    definitions_.clear();
    repetitions_.clear();
    values_.clear();
    strings_.clear();
  }

  buffer<std::int16_t> definitions_;
  buffer<std::int16_t> repetitions_;
  buffer<char> values_;
  buffer<parquet::ByteArray> strings_;
};

/// Adds a value to its columns, which begin at `columns`.
template <class T>
void add_to_columns(const T& value, pending_column* columns, entry_levels at) {
  if constexpr (stored_value<T>) {
    columns->add(at, detail::to_stored(value));
  } else if constexpr (named_struct<T>) {
    for_each_named(value, [&]<class Member>(auto, const Member& member) {
      detail::add_to_columns(member, columns, at);
      columns += column_count<Member>();
    });
  } else {
    if constexpr (optional_shaped<T>) {
      if (value)
        return detail::add_to_columns(*value, columns, {at.definition + 1, at.repetition, at.list_depth});
    } else {
      entry_levels inner{at.definition + 1, at.repetition, at.list_depth + 1};
      for (const typename T::value_type& item : value) {
        detail::add_to_columns(item, columns, inner);
        inner.repetition = inner.list_depth;
      }
      if (!value.empty()) return;
    }
    for (pending_column& column : std::span(columns, column_count<T>())) column.add_null(at);
  }
}

}  // namespace stagefuse::detail
