#pragma once

// Puts records together again from their columns. A tree of readers mirrors the record's type, and each has:
//
//   read(...)      takes the next value
//   skip()         passes over the one entry that each column has for a null or an empty list
//   definition()   the levels of the next entry, as parquet/field.hpp explains them; 0 once there is none
//   repetition()

#include <algorithm>
#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <stagefuse/parquet/column_batch.hpp>
#include <stagefuse/parquet/conversion.hpp>
#include <stagefuse/parquet/field.hpp>

namespace stagefuse::detail {

/// What the views of one row point to, where its column may move on before the row is whole.
using kept_text = std::deque<std::string>;

template <class T>
class parquet_reader;

template <stored_value T>
class parquet_reader<T> {
 public:
  explicit parquet_reader(const parquet_field& field) : batch_(field, value_name<T>()) {
    values_.resize(column_batch::capacity);
    // A column that was written with nothing but nulls may have no type, and suits any member.
    if (!batch_.logical_type().is_null()) convert_batch();
  }

  STAGEFUSE_INLINE void read(T& value, [[maybe_unused]] kept_text& kept) {
    expect_entry();
    if (has_nulls_ && batch_.definition(entry_) != batch_.field().defined_at()) [[unlikely]]
      batch_.field().refuse_null();
    value = values_[entry_++];
    if constexpr (std::same_as<T, std::string_view>) {
      if (batch_.field().list_depth() != 0) [[unlikely]]
        value = keep(value, kept);
    }
  }

  void skip() {
    expect_entry();
    ++entry_;
  }

  STAGEFUSE_INLINE int definition() { return has_entry() ? batch_.definition(entry_) : 0; }
  STAGEFUSE_INLINE int repetition() { return has_entry() ? batch_.repetition(entry_) : 0; }

 private:
  STAGEFUSE_NOINLINE static std::string_view keep(std::string_view text, kept_text& kept) {
    return kept.emplace_back(text);
  }

  STAGEFUSE_INLINE bool has_entry() { return entry_ != entries_ || next_batch(); }

  STAGEFUSE_INLINE void expect_entry() {
    if (!has_entry()) batch_.field().refuse({"ends before its rows do: the file is damaged"});
  }

  void convert_batch() {
    if (!convert(batch_, values_.data())) batch_.field().refuse_type(value_name<T>());
  }

  STAGEFUSE_NOINLINE bool next_batch() {
    entry_ = 0;
    entries_ = batch_.read();
    std::size_t count = batch_.value_count();
    if (count != 0) convert_batch();
    has_nulls_ = count != entries_;
    // Each value moves up to its entry's place, so that one index serves for both.
    for (std::size_t entry = entries_; count != 0 && --entry >= count;) {
      if (batch_.definition(entry) == batch_.field().defined_at()) values_[entry] = values_[--count];
    }
    return entries_ != 0;
  }

  column_batch batch_;
  buffer<std::conditional_t<stored_text<T>, std::string_view, T>> values_;
  std::size_t entry_ = 0;
  std::size_t entries_ = 0;
  bool has_nulls_ = false;
};

template <class T>
class parquet_reader<std::optional<T>> {
 public:
  explicit parquet_reader(const parquet_field& field) : inner_(field), defined_at_(field.defined_at()) {}

  STAGEFUSE_INLINE void read(std::optional<T>& value, kept_text& kept) {
    if (definition() >= defined_at_) return inner_.read(value.emplace(), kept);
    value.reset();
    skip();
  }

  void skip() { inner_.skip(); }
  STAGEFUSE_INLINE int definition() { return inner_.definition(); }
  int repetition() { return inner_.repetition(); }

 private:
  parquet_reader<T> inner_;
  int defined_at_;
};

template <sequence_shaped T>
class parquet_reader<T> {
 public:
  explicit parquet_reader(const parquet_field& field) : field_(field), elements_(field.element()) {}

  void read(T& items, kept_text& kept) {
    if constexpr (vector_shaped<T>) items.clear();
    const int level = definition();
    if (level <= field_.defined_at()) skip();
    if (level < field_.defined_at()) field_.refuse_null();
    std::size_t count = 0;
    for (bool more = level > field_.defined_at(); more; more = repetition() > field_.list_depth(), ++count) {
      typename T::value_type item{};
      elements_.read(item, kept);
      if constexpr (vector_shaped<T>)
        items.push_back(std::move(item));
      else if (count < items.size())
        items[count] = std::move(item);
    }
    if (count != items.size()) field_.refuse({"holds a list of ", count, " elements, not ", items.size()});
  }

  void skip() { elements_.skip(); }
  int definition() { return elements_.definition(); }
  int repetition() { return elements_.repetition(); }

 private:
  parquet_field field_;
  parquet_reader<typename T::value_type> elements_;
};

template <named_struct T>
class parquet_reader<T> {
 public:
  explicit parquet_reader(const parquet_field& field) : field_(field), members_(bind(field, indexes{})) {}

  STAGEFUSE_INLINE void read(T& record, kept_text& kept) {
    if (definition() < field_.defined_at()) {
      skip();  // which says so if the column has ended instead
      field_.refuse_null();
    }
    read_members(record, kept);
  }

  /// For a struct that cannot be null, such as a row.
  STAGEFUSE_INLINE void read_members(T& record, kept_text& kept) {
    for_each_named(record, [&](auto index, auto& member)
                               STAGEFUSE_INLINE_LAMBDA { std::get<index>(members_).read(member, kept); });
  }

  void skip() {
    std::apply([](auto&... member) { (member.skip(), ...); }, members_);
  }

  // All its columns agree on the levels above them.
  int definition() { return std::get<0>(members_).definition(); }
  int repetition() { return std::get<0>(members_).repetition(); }

 private:
  using indexes = std::make_index_sequence<named_count<T>>;

  template <std::size_t... I>
  static std::tuple<parquet_reader<named_member_t<I, T>>...> bind(const parquet_field& field,
                                                                  std::index_sequence<I...>) {
    return {parquet_reader<named_member_t<I, T>>(field.member(member_names<T>()[I]))...};
  }

  parquet_field field_;
  decltype(bind(std::declval<parquet_field>(), indexes{})) members_;
};

}  // namespace stagefuse::detail
