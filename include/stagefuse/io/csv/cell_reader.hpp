#pragma once

#include <array>
#include <chrono>
#include <cstring>
#include <string>
#include <string_view>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/io/csv/syntax.hpp>
#include <stagefuse/text/parse.hpp>
#include <stagefuse/text/time.hpp>
#include <stagefuse/text/written_number.hpp>

namespace stagefuse::detail {

template <class T>
concept csv_value =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || one_of<T, std::string, std::string_view> ||
    time_like<T> || is_instance<T, std::chrono::duration>;

template <class T>
concept csv_cell = csv_value<T> || (optional_shaped<T> && csv_value<typename T::value_type>);

/// How one file spells its values.
struct csv_spelling {
  csv_dialect dialect;
  char decimal_mark = 0;  // unknown
  date_order dates = date_order::unknown;
  bool quotes_everything = false;  // so quotes do not set text apart from null
};

/// Turns cells into values. Plain ones are read inline, and any other spelling out of line.
class csv_cell_reader {
 public:
  explicit csv_cell_reader(std::span<const std::string> null_values) noexcept : null_values_(null_values) {
    for (const std::string& each : null_values) may_begin_null_[static_cast<unsigned char>(each[0])] = true;
  }

  void adopt(const csv_spelling& spelling) noexcept {
    spelling_ = spelling;
    usual_mark_ = spelling.decimal_mark == ',' ? ',' : '.';
  }

  /// Call before the cells of a block. Views into it stay valid until the next call.
  void begin_block(std::size_t bytes) {
    unescaped_.clear();
    unescaped_.reserve(bytes);
  }

  /// Why the last call failed, in words that follow the cell.
  const std::string& fault() const noexcept { return fault_; }

  /// Whether that cell was sound, but could be read in two ways.
  bool was_ambiguous() const noexcept { return fault_ == ambiguous_number || fault_ == ambiguous_date; }

  /// `cell` is followed by padding.
  template <csv_cell T>
  STAGEFUSE_INLINE bool read(std::string_view cell, T& value) {
    if (read_plain(cell, value)) [[likely]]
      return true;
    T other{};  // so that `value` needs no address
    const bool valid = read_any(cell, other);
    value = std::move(other);
    return valid;
  }

  /// What a cell says, without its quotes. One that is malformed is left as it is.
  std::string_view text_of(std::string_view cell) {
    unquote(cell);
    return cell;
  }

 private:
  static constexpr std::string_view ambiguous_number =
      "may have a decimal mark or a thousands mark; set csv_options::decimal_mark";

  template <class T>
  STAGEFUSE_INLINE bool read_plain(std::string_view cell, T& value) {
    const bool may_be_null = may_begin_null_[static_cast<unsigned char>(*cell.data())];
    if constexpr (optional_shaped<T>) {
      value.reset();
      return cell.empty() || (!may_be_null && read_plain(cell, value.emplace()));
    } else if constexpr (text_shaped<T>) {
      if (*cell.data() == '"' || spelling_.dialect.trims) return false;
      value = cell;
      return true;
    } else if constexpr (number<T> && !std::same_as<T, char>) {
      return !may_be_null && read_padded_number(cell, usual_mark_, value);
    } else if constexpr (time_like<T>) {
      return !may_be_null && detail::read_time(cell, value, spelling_.dates) == nullptr;
    } else if constexpr (std::same_as<T, bool>) {
      value = cell == "true";
      return !may_be_null && (value || cell == "false");
    } else {
      return false;
    }
  }

  template <class T>
  STAGEFUSE_NOINLINE bool read_any(std::string_view cell, T& value) {
    const std::string_view written = cell;
    if (!unquote(cell)) return false;
    if constexpr (optional_shaped<T>) {
      const bool is_marked_text = text_shaped<typename T::value_type> && !spelling_.quotes_everything &&
                                  trimmed(written).size() > cell.size();
      const std::string_view text = exact<typename T::value_type> ? cell : trimmed(cell);
      return (!is_marked_text && is_null(text)) || convert(text, value.emplace());
    } else if constexpr (text_shaped<T>) {
      return convert(cell, value);
    } else {
      const std::string_view text = exact<T> ? cell : trimmed(cell);
      return is_null(text) ? refuse("has no value; make the member a std::optional") : convert(text, value);
    }
  }

  /// Spaces are part of its value.
  template <class T>
  static constexpr bool exact = text_shaped<T> || std::same_as<T, char>;

  bool refuse(std::string_view fault) {
    fault_ = fault;
    return false;
  }

  bool is_null(std::string_view text) const noexcept {
    for (const std::string& each : null_values_) {
      if (text == each) return true;
    }
    return text.empty();
  }

  bool unquote(std::string_view& cell) {
    const std::string_view bare = trimmed(cell);
    if (spelling_.dialect.trims) cell = bare;
    if (!cell.starts_with('"')) return true;
    const std::string_view inner = bare.substr(1, bare.size() - 2);
    const char escape = spelling_.dialect.escape;
    if (bare.size() < 2 || !bare.ends_with('"')) return refuse_quotes(bare);
    const auto is_special = [&](byte_vector bytes) { return bytes.equals('"') | bytes.equals(escape); };
    const auto marks = [&](const char* at, std::size_t size) { return matching_bytes(at, size, is_special); };
    scanner specials(inner, marks);
    const char* special = specials.next();
    if (special == specials.end()) {
      cell = inner;
      return true;
    }
    char* const begin = unescaped_.end();
    char* out = begin;
    const char* rest = inner.data();
    for (; special != specials.end(); special = specials.next()) {
      if (*special == 0) continue;
      const bool is_pair = special + 1 != specials.end() && (special[1] == '"' || special[1] == *special);
      if (!is_pair && (*special == '"' || special + 1 == specials.end())) return refuse_quotes(bare);
      if (!is_pair) continue;
      out = std::copy(rest, special, out);
      rest = specials.next();
    }
    out = std::copy(rest, specials.end(), out);
    unescaped_.resize(static_cast<std::size_t>(out - unescaped_.data()));
    cell = text_between(begin, out);
    return true;
  }

  STAGEFUSE_COLD bool refuse_quotes(std::string_view cell) {
    return refuse(
        cell.find("\\\"") != std::string_view::npos && spelling_.dialect.escape == 0
            ? "goes on after its closing quote; if a backslash escapes quotes, set csv_options::escape"
            : "goes on after its closing quote; a quote within quotes must be doubled");
  }

  template <class T>
  bool convert(std::string_view text, T& value) {
    if constexpr (text_shaped<T>) {
      value = text;
      return true;
    } else if constexpr (std::same_as<T, char>) {
      value = text.empty() ? '\0' : text.front();
      return text.size() == 1 || refuse("is not one byte, as a char must be");
    } else if constexpr (std::same_as<T, bool>) {
      return convert_bool(text, value);
    } else if constexpr (number<T>) {
      const std::errc status = usual_mark_ == '.' ? read_number(text, value) : std::errc::invalid_argument;
      return status == std::errc{} || convert_written(text, value);
    } else if constexpr (std::is_enum_v<T>) {
      return convert_through<std::underlying_type_t<T>>(text, value);
    } else if constexpr (time_like<T>) {
      return accept(detail::read_time(text, value, spelling_.dates));
    } else {
      if constexpr (decimal_duration<T>) {
        if (text.find(':') != std::string_view::npos) return accept(detail::read_duration(text, value));
      }
      return convert_through<typename T::rep>(text, value);
    }
  }

  bool accept(const char* fault) { return fault == nullptr || refuse(fault); }

  template <class Number, class T>
  bool convert_through(std::string_view text, T& value) {
    std::conditional_t<std::same_as<Number, char>, signed char, Number> inner{};
    const bool valid = convert(text, inner);
    value = T(inner);
    return valid;
  }

  bool convert_bool(std::string_view text, bool& value) {
    constexpr std::array<std::string_view, 10> words{"true", "false", "1",  "0", "t",
                                                     "f",    "yes",   "no", "y", "n"};
    for (std::size_t i = 0; i < words.size(); ++i) {
      value = i % 2 == 0;
      if (is_in_any_case(text, words[i])) return true;
    }
    return refuse("is not true or false");
  }

  template <number T>
  STAGEFUSE_NOINLINE bool convert_written(std::string_view text, T& value) {
    char mark = spelling_.decimal_mark;
    if (mark == 0) {
      const possible_marks possible(text, plain_);
      // No tool that parts cells with commas writes a whole number with a decimal comma.
      const bool is_sure = std::integral<T> && spelling_.dialect.separator == ',';
      const bool has_doubtful_mark =
          text.find_first_of(std::integral<T> ? ",." : ",") != std::string_view::npos;
      if (possible.point && possible.comma && has_doubtful_mark && !is_sure) return refuse(ambiguous_number);
      mark = possible.comma && !possible.point ? ',' : '.';
    }
    if (!to_plain_number(text, mark, plain_)) {
      if (to_plain_number(text, other_mark(mark), plain_))
        return refuse(
            message({"does not have the file's decimal mark, '", {std::string_view(&mark, 1)}, "'"}));
      plain_ = text;  // it may be nan or inf
    } else if (std::integral<T> && !to_whole_number(plain_)) {
      return refuse(number_fault<T>(std::errc::invalid_argument));
    }
    const std::errc status = read_number(plain_, value);
    return status == std::errc{} || refuse(number_fault<T>(status));
  }

  csv_spelling spelling_;
  char usual_mark_ = '.';
  std::span<const std::string> null_values_;
  std::array<bool, 256> may_begin_null_{};
  buffer<char> unescaped_;
  std::string plain_;
  std::string fault_;
};

}  // namespace stagefuse::detail
