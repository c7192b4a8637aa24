#pragma once

// What the db-benchmark and TPC-H programs share: loading tables as rows, and turning results into answers.

#include "common/answers.hpp"
#include "common/inputs.hpp"
#include "common/jobs.hpp"

#include <boost/pfr/core.hpp>
#include <stagefuse/stagefuse.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace sf = stagefuse;

namespace bench {

using date = std::chrono::sys_days;

/// A string's place in the program's one dictionary.
enum class code : std::uint32_t {};

/// A column that db-benchmark's own scripts give Polars as a Categorical.
#ifdef BENCH_CATEGORIES_AS_STRINGS
using category = std::string;
#else
using category = code;
#endif

/// A category as a key, which need not be copied.
inline code view(code value) { return value; }
inline std::string_view view(const std::string& value) { return value; }

inline std::vector<std::string> read_lines(const std::string& path) {
  auto file = open(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

/// Columns of the same name share their codes, so that tables can be joined on them.
class dictionary {
 public:
  /// The code of a file's first level. Those of the others follow it.
  std::uint32_t first_code_of(const std::string& path) {
    const auto [entry, added] = first_codes_.try_emplace(path, static_cast<std::uint32_t>(texts_.size()));
    if (added) std::ranges::move(read_lines(path), std::back_inserter(texts_));
    return entry->second;
  }

  const std::string& text_of(code known) const { return texts_.at(static_cast<std::size_t>(known)); }

 private:
  std::unordered_map<std::string, std::uint32_t> first_codes_;
  std::vector<std::string> texts_{""};  // what a missing value counts as
};

inline dictionary categories;

/// A function from the numbers that a text column stores to its values.
template <class T>
auto level_reader(const std::string& path) {
  if constexpr (std::same_as<T, code>)
    return [first = categories.first_code_of(path)](std::uint32_t level) { return code{first + level}; };
  else if constexpr (std::same_as<T, char>)
    return [levels = read_lines(path)](std::uint32_t level) { return levels.at(level).at(0); };
  else
    return [levels = read_lines(path)](std::uint32_t level) { return levels.at(level); };
}

/// Sets member `Index` of every row, from a file that harness/generate_tables.py wrote.
template <std::size_t Index, class Row>
void read_column(const program& self, const std::string& table, const std::string& column,
                 std::vector<Row>& rows) {
  const auto fill = [&](const auto& stored, const auto& convert) {
    rows.resize(stored.size());
    for (std::size_t i = 0; i < rows.size(); ++i) boost::pfr::get<Index>(rows[i]) = convert(stored[i]);
  };
  using member = boost::pfr::tuple_element_t<Index, Row>;
  const std::string path = self.input(table + "." + column);
  if constexpr (std::same_as<member, std::int32_t>) {
    fill(read_array<std::int32_t>(path + ".i32"), std::identity{});
  } else if constexpr (std::same_as<member, double>) {
    fill(read_array<double>(path + ".f64"), std::identity{});
  } else if constexpr (std::same_as<member, date>) {
    fill(read_array<std::int32_t>(path + ".date"),
         [](std::int32_t day) { return date{std::chrono::days{day}}; });
  } else {
    fill(read_array<std::uint32_t>(path + ".text"), level_reader<member>(self.input(column + ".levels")));
  }
}

/// `columns` names the members of `Row`, in order.
template <class Row>
std::vector<Row> read_rows(const program& self, const std::string& table,
                           const std::array<std::string, boost::pfr::tuple_size_v<Row>>& columns) {
  std::vector<Row> rows;
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    (read_column<Index>(self, table, columns[Index], rows), ...);
  }(std::make_index_sequence<boost::pfr::tuple_size_v<Row>>{});
  return rows;
}

/// Floats cannot be hashed, so each column of them is summed, weighted by the hash of the rest of its row.
/// `_table` in peers/protocol.py computes the same numbers.
class table_checksum {
 public:
  void add_row(const auto&... cells) {
    row_hash_ = 1;
    row_floats_.clear();
    (add(cells), ...);
    ++rows_;
    hashes_ += row_hash_;
    sums_.resize(row_floats_.size());
    for (std::size_t i = 0; i < sums_.size(); ++i)
      sums_[i] += row_floats_[i] * static_cast<double>(1 + (row_hash_ >> 48));
  }

  std::string text() const {
    std::string numbers = spaced(rows_, hashes_);
    for (const double sum : sums_) numbers += spaced(sum);
    return numbers;
  }

 private:
  template <class T>
  void add(const T& cell) {
    if constexpr (std::same_as<T, double>)
      row_floats_.push_back(cell);
    else if constexpr (std::same_as<T, code>)
      add(categories.text_of(cell));
    else if constexpr (std::same_as<T, char>)
      add(std::string(1, cell));
    else if constexpr (std::same_as<T, date>)
      add(cell.time_since_epoch().count());
    else if constexpr (requires { as_word(cell); })
      row_hash_ = mix(mix(row_hash_ + as_word(cell)));
    else if constexpr (requires { cell.has_value(); })
      add(cell.value_or(typename T::value_type{}));
    else if constexpr (requires { std::tuple_size<T>::value; })
      std::apply([this](const auto&... parts) { (this->add(parts), ...); }, cell);
    else
      add(boost::pfr::structure_tie(cell));
  }

  std::uint64_t row_hash_ = 0;
  std::vector<double> row_floats_;
  std::size_t rows_ = 0;
  std::uint64_t hashes_ = 0;
  std::vector<double> sums_;
};

namespace answer {

inline constexpr auto of_table = [](const auto& rows) {
  table_checksum checksum;
  for (const auto& row : rows) checksum.add_row(row);
  return checksum.text();
};

inline constexpr auto of_ordered_table = [](const auto& rows) {
  table_checksum checksum;
  for (std::size_t position = 0; position < rows.size(); ++position)
    checksum.add_row(position, rows[position]);
  return checksum.text();
};

}  // namespace answer
}  // namespace bench
