#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>
#include <system_error>

#include <stagefuse/core/error.hpp>
#include <stagefuse/text/short_number.hpp>

namespace stagefuse {
namespace detail {

template <class T>
concept number = std::floating_point<T> || (std::integral<T> && !std::same_as<T, bool>);

template <number T>
STAGEFUSE_INLINE std::errc read_number(std::string_view text, T& value) noexcept {
  if constexpr (std::floating_point<T>) {
    if (read_short_number(text, value)) return {};
  }
  if (text.starts_with('+') && !text.starts_with("+-")) [[unlikely]]
    text.remove_prefix(1);
  const char* const end = text.data() + text.size();
  T result{};  // so that `value` needs no address
  const auto [stop, status] = std::from_chars(text.data(), end, result);
  value = result;
  return stop == end ? status : std::errc::invalid_argument;
}

/// Why `read_number` failed, in words that follow the text.
template <number T>
STAGEFUSE_COLD std::string number_fault(std::errc status) {
  const char* const kind = std::floating_point<T> ? "number"
                           : std::is_signed_v<T>  ? "integer"
                                                  : "unsigned integer";
  return status == std::errc::result_out_of_range
             ? message({"is out of range for a ", 8 * sizeof(T), "-bit ", kind})
             : message({"is not a valid ", kind});
}

template <number T>
[[noreturn]] STAGEFUSE_COLD void fail_to_parse(std::string_view text, std::errc status) {
  throw parse_error(message({"parse: ", quote(text, 200), " ", number_fault<T>(status)}), text);
}

template <number T>
struct try_parse_function {
  [[nodiscard]] STAGEFUSE_INLINE std::optional<T> operator()(std::string_view text) const noexcept {
    T value{};
    return read_number(text, value) == std::errc{} ? std::optional(value) : std::nullopt;
  }
};

template <number T>
struct parse_function {
  [[nodiscard]] STAGEFUSE_INLINE T operator()(std::string_view text) const {
    T value{};
    const std::errc status = read_number(text, value);
    if (status != std::errc{}) fail_to_parse<T>(text, status);
    return value;
  }
};

}  // namespace detail

/// `try_parse<T>(text)`: all of the text as a decimal number, whatever the locale, or nothing. A leading `+`
/// is allowed; spaces are not. Like `parse<T>`, it can be passed as a function.
template <detail::number T>
inline constexpr detail::try_parse_function<T> try_parse;

/// `parse<T>(text)`: as `try_parse`, but throws a `parse_error` that quotes the text.
template <detail::number T>
inline constexpr detail::parse_function<T> parse;

}  // namespace stagefuse
