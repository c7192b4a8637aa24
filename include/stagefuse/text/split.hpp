#pragma once

#include <array>
#include <concepts>
#include <string>
#include <string_view>

#include <stagefuse/core/error.hpp>
#include <stagefuse/text/scanner.hpp>
#include <stagefuse/text/text_range.hpp>

namespace stagefuse {
namespace detail {

template <class T>
concept separator_like = std::same_as<T, char> || text_like<const T&>;

/// Cuts at a `char` or a `string_view`.
template <class Separator>
class separator_cutter {
  static constexpr bool single = std::same_as<Separator, char>;

 public:
  using pattern = std::conditional_t<single, char, std::string>;

  separator_cutter() = default;
  STAGEFUSE_INLINE separator_cutter(std::string_view text, Separator separator) noexcept
      : separator_(separator), start_(text.data()), candidates_(text, {first_byte(separator)}) {}

  STAGEFUSE_INLINE bool next(std::string_view& piece) noexcept {
    if (done_) return false;
    const char* stop = candidates_.next();
    if constexpr (!single) {
      const char* const end = candidates_.end();
      while (stop != end && (stop < start_ || !text_between(stop, end).starts_with(separator_)))
        stop = candidates_.next();
    }
    piece = text_between(start_, stop);
    done_ = stop == candidates_.end();
    if constexpr (single)
      start_ = done_ ? stop : stop + 1;
    else
      start_ = done_ ? stop : stop + separator_.size();
    return true;
  }

 private:
  struct occurrences {
    STAGEFUSE_INLINE std::uint64_t operator()(const char* text, std::size_t size) const noexcept {
      return matching_bytes(text, size, [wanted = byte](byte_vector bytes) { return bytes.equals(wanted); });
    }

    char byte = 0;
  };

  static char first_byte(char separator) noexcept { return separator; }
  static char first_byte(std::string_view separator) noexcept { return separator.front(); }

  Separator separator_{};
  const char* start_ = nullptr;
  scanner<occurrences> candidates_;
  bool done_ = false;
};

inline char checked_separator(char separator) noexcept { return separator; }

inline std::string_view checked_separator(std::string_view separator) {
  if (separator.empty()) fail({"split: the separator is empty"});
  return separator;
}

template <class Separator>
using cutter_for = separator_cutter<decltype(checked_separator(std::declval<const Separator&>()))>;

[[noreturn]] STAGEFUSE_COLD inline void fail_too_few_fields(std::string_view line, std::size_t wanted,
                                                            std::size_t found) {
  throw parse_error(
      message({"fields: expected ", wanted, " fields but found ", found, " in ", quote(line, 200)}), line);
}

template <class Cutter, std::size_t... I>
STAGEFUSE_INLINE auto cut_fields(Cutter cutter, std::string_view line, std::index_sequence<I...>) {
  std::array<std::string_view, sizeof...(I)> result;
  ((cutter.next(result[I]) ? void() : fail_too_few_fields(line, sizeof...(I), I)), ...);
  return result;
}

}  // namespace detail

/// A range of `string_view`: the pieces between separators (a `char` or a string), empty ones included.
template <detail::text_like Text, detail::separator_like Separator>
[[nodiscard]] auto split(Text&& text, const Separator& separator) {
  using cutter = detail::cutter_for<Separator>;
  return detail::text_range<cutter, detail::held_text_t<Text>>(
      std::forward<Text>(text), typename cutter::pattern(detail::checked_separator(separator)));
}

/// The first N pieces of `line`, as an array of views. Throws `parse_error` if there are fewer.
template <std::size_t N, detail::separator_like Separator>
[[nodiscard]] STAGEFUSE_INLINE std::array<std::string_view, N> fields(std::string_view line,
                                                                      const Separator& separator) {
  return detail::cut_fields(detail::cutter_for<Separator>(line, detail::checked_separator(separator)), line,
                            std::make_index_sequence<N>{});
}

/// The views would outlive a temporary string: name it first.
template <std::size_t N, class Text, class Separator>
  requires std::same_as<std::remove_const_t<Text>, std::string>
void fields(Text&& line, const Separator& separator) = delete;

}  // namespace stagefuse
