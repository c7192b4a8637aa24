#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/parquet/column_batch.hpp>
#include <stagefuse/parquet/conversion.hpp>

namespace stagefuse::detail {

/// A position in a column, whose values are converted for a member of type T a batch at a time.
template <stored_value T>
class typed_column {
 public:
  explicit typed_column(const parquet_field& field) : batch_(field, value_name<T>()) {
    values_.resize(column_batch::capacity);
    // A column that was written with nothing but nulls may have no type, and suits any member.
    if (!batch_.logical_type().is_null()) convert_batch();
  }

  const parquet_field& field() const noexcept { return batch_.field(); }

  /// May move on to the next batch, after which earlier views dangle.
  bool has_entry() { return entry_ != entries_ || next_batch(); }

  /// As `has_entry`, where there must be one. Returns how many the batch has left.
  std::size_t expect_entries() {
    if (!has_entry()) field().refuse({"ends before its rows do: the file is damaged"});
    return entries_ - entry_;
  }

  bool batch_has_nulls() const noexcept { return batch_.value_count() != entries_; }
  int definition() const noexcept { return batch_.definition(entry_); }
  int repetition() const noexcept { return batch_.repetition(entry_); }
  bool is_null(std::size_t ahead) const noexcept {
    return batch_.definition(entry_ + ahead) != field().defined_at();
  }
  const auto& value(std::size_t ahead) const noexcept { return values_[entry_ + ahead]; }
  void advance(std::size_t count) noexcept { entry_ += count; }

 private:
  void convert_batch() {
    if (!convert(batch_, values_.data())) field().refuse_type(value_name<T>());
  }

  STAGEFUSE_NOINLINE bool next_batch() {
    entry_ = 0;
    entries_ = batch_.read();
    std::size_t count = batch_.value_count();
    if (count != 0) convert_batch();
    // Each value moves up to its entry's place, so that one index serves for both.
    for (std::size_t entry = entries_; count != 0 && --entry >= count;) {
      if (!is_null(entry)) values_[entry] = values_[--count];
    }
    return entries_ != 0;
  }

  column_batch batch_;
  buffer<std::conditional_t<stored_text<T>, std::string_view, T>> values_;
  std::size_t entry_ = 0;
  std::size_t entries_ = 0;
};

}  // namespace stagefuse::detail
