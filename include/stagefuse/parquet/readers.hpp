#pragma once

// Puts records together again from their columns. A tree of readers mirrors the record's type, and each has:
//
//   read(...)      takes the next value
//   skip()         passes over the one entry that each column has for a null or an empty list
//   definition()   the levels of the next entry, as parquet/field.hpp explains them; 0 once there is none
//   repetition()

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <stagefuse/parquet/field.hpp>
#include <stagefuse/parquet/typed_column.hpp>

namespace stagefuse::detail {

/// What the views of one row point to, where its column may move on before the row is whole.
using kept_text = std::deque<std::string>;

/// A tuple with a `Reader` for each member of T.
template <named_struct T, template <class> class Reader>
auto bind_members(const parquet_field& field) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return std::tuple<Reader<named_member_t<I, T>>...>{
        Reader<named_member_t<I, T>>(field.member(member_names<T>()[I]))...};
  }(std::make_index_sequence<named_count<T>>{});
}

template <class T, template <class> class Reader>
using member_readers = decltype(bind_members<T, Reader>(std::declval<parquet_field>()));

template <class T>
class parquet_reader;

template <stored_value T>
class parquet_reader<T> {
 public:
  explicit parquet_reader(const parquet_field& field) : column_(field) {}

  void read(T& value, [[maybe_unused]] kept_text& kept) {
    column_.expect_entries();
    if (column_.is_null(0)) column_.field().refuse_null();
    value = column_.value(0);
    if constexpr (std::same_as<T, std::string_view>) {
      if (column_.field().list_depth() != 0) value = kept.emplace_back(value);
    }
    column_.advance(1);
  }

  void skip() {
    column_.expect_entries();
    column_.advance(1);
  }

  int definition() { return column_.has_entry() ? column_.definition() : 0; }
  int repetition() { return column_.has_entry() ? column_.repetition() : 0; }

 private:
  typed_column<T> column_;
};

template <class T>
class parquet_reader<std::optional<T>> {
 public:
  explicit parquet_reader(const parquet_field& field) : inner_(field), defined_at_(field.defined_at()) {}

  void read(std::optional<T>& value, kept_text& kept) {
    if (definition() >= defined_at_) return inner_.read(value.emplace(), kept);
    value.reset();
    skip();
  }

  void skip() { inner_.skip(); }
  int definition() { return inner_.definition(); }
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
  explicit parquet_reader(const parquet_field& field)
      : field_(field), members_(bind_members<T, detail::parquet_reader>(field)) {}

  void read(T& record, kept_text& kept) {
    if (definition() < field_.defined_at()) {
      skip();  // which says so if the column has ended instead
      field_.refuse_null();
    }
    for_each_named(record, [&](auto index, auto& member) { std::get<index>(members_).read(member, kept); });
  }

  void skip() {
    std::apply([](auto&... member) { (member.skip(), ...); }, members_);
  }

  // All its columns agree on the levels above them.
  int definition() { return std::get<0>(members_).definition(); }
  int repetition() { return std::get<0>(members_).repetition(); }

 private:
  parquet_field field_;
  member_readers<T, detail::parquet_reader> members_;
};

}  // namespace stagefuse::detail
