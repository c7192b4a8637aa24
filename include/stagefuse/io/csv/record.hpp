#pragma once

// The types that a row can become.

#include <array>
#include <span>
#include <string_view>
#include <utility>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/core/named_members.hpp>
#include <stagefuse/io/csv/cell_reader.hpp>

namespace stagefuse::detail {

/// A row of any width.
template <class T>
concept csv_list = vector_shaped<T> && csv_cell<typename T::value_type>;

template <class T>
consteval std::size_t part_count() {
  if constexpr (named_struct<T>)
    return named_count<T>;
  else if constexpr (is_std_array<T>)
    return std::tuple_size_v<T>;
  else if constexpr (has_members<T>)
    return member_count<T>;
  else
    return 0;
}

template <std::size_t I, class T>
STAGEFUSE_INLINE auto& part_of(T& record) {
  if constexpr (named_struct<std::remove_const_t<T>>)
    return detail::named_member<I>(record);
  else if constexpr (is_std_array<std::remove_const_t<T>>)
    return record[I];
  else
    return detail::member<I>(record);
}

template <std::size_t I, class T>
using part_t = std::remove_cvref_t<decltype(detail::part_of<I>(std::declval<T&>()))>;

/// Nested tuples and structs, such as a join's, lie flat in a row. 0 if some part cannot be a cell.
template <class T>
consteval std::size_t cell_count() {
  if constexpr (csv_cell<T>) {
    return 1;
  } else {
    return []<std::size_t... I>(std::index_sequence<I...>) -> std::size_t {
      return ((cell_count<part_t<I, T>>() != 0) && ...) ? (cell_count<part_t<I, T>>() + ... + 0) : 0;
    }(std::make_index_sequence<part_count<T>()>{});
  }
}

/// Cell `I`, counted from the start of part `Part`.
template <std::size_t I, std::size_t Part = 0, class T>
STAGEFUSE_INLINE auto& cell_of(T& record) {
  if constexpr (csv_cell<std::remove_const_t<T>>) {
    return record;
  } else if constexpr (cell_count<std::remove_const_t<T>>() == part_count<std::remove_const_t<T>>()) {
    return detail::cell_of<0>(detail::part_of<I>(record));
  } else if constexpr (constexpr std::size_t cells = cell_count<part_t<Part, T>>(); I < cells) {
    return detail::cell_of<I>(detail::part_of<Part>(record));
  } else {
    return detail::cell_of<I - cells, Part + 1>(record);
  }
}

template <std::size_t I, class T>
using cell_t = std::remove_cvref_t<decltype(detail::cell_of<I>(std::declval<T&>()))>;

template <class T>
using cell_indexes = std::make_index_sequence<cell_count<T>()>;

template <class T>
concept csv_record = csv_list<T> || cell_count<T>() != 0;

/// Each cell is a member with a name.
template <class T>
concept csv_named = named_struct<T> && cell_count<T>() == named_count<T>;

/// What reading the top of a file needs to know of a record's member.
struct csv_member {
  enum class kind : std::uint8_t { text, integer, floating, time, other };

  template <class Cell>
  static constexpr kind kind_of() {
    if constexpr (optional_shaped<Cell>)
      return kind_of<typename Cell::value_type>();
    else if constexpr (text_shaped<Cell> || std::same_as<Cell, char>)
      return kind::text;
    else if constexpr (number<Cell>)
      return std::integral<Cell> ? kind::integer : kind::floating;
    else
      return time_like<Cell> ? kind::time : kind::other;
  }

  bool holds_number() const noexcept { return holds == kind::integer || holds == kind::floating; }

  std::string_view name;
  bool is_named;
  kind holds;
  bool is_optional;
};

template <class T, std::size_t... I>
constexpr std::array<csv_member, sizeof...(I)> describe_members(std::index_sequence<I...>) {
  [[maybe_unused]] std::array<std::string_view, sizeof...(I)> names{};
  if constexpr (csv_named<T>) names = member_names<T>();
  return {csv_member{names[I], csv_named<T>, csv_member::kind_of<cell_t<I, T>>(),
                     optional_shaped<cell_t<I, T>>}...};
}

/// None for a `csv_list`.
template <class T>
inline constexpr auto csv_members = describe_members<T>(cell_indexes<T>{});

}  // namespace stagefuse::detail
