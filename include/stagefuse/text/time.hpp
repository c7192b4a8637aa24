#pragma once

// <chrono> values to and from text, without loss.

#include <charconv>
#include <chrono>
#include <concepts>
#include <limits>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/core/error.hpp>
#include <stagefuse/text/written_time.hpp>

namespace stagefuse::detail {

/// Its ticks are whole seconds, or a decimal fraction of one.
template <class D>
concept decimal_duration =
    is_instance<D, std::chrono::duration> && std::signed_integral<typename D::rep> &&
    (D::period::den == 1 || (D::period::num == 1 && attoseconds_per_second % D::period::den == 0));

template <class T>
concept calendar_time = is_instance<T, std::chrono::time_point> && decimal_duration<typename T::duration> &&
                        one_of<typename T::clock, std::chrono::system_clock, std::chrono::local_t>;

template <class T>
concept time_like = std::same_as<T, std::chrono::year_month_day> || calendar_time<T> ||
                    (is_instance<T, std::chrono::hh_mm_ss> && decimal_duration<typename T::precision>);

template <decimal_duration D>
STAGEFUSE_INLINE const char* to_duration(split_seconds time, D& value) noexcept {
  using limits = std::numeric_limits<typename D::rep>;
  constexpr std::int64_t per_second = D::period::den;
  constexpr std::int64_t tick = attoseconds_per_second / per_second;
  if (time.attoseconds % tick != 0 || time.whole % D::period::num != 0)
    return "is more precise than the member's type; give that a finer unit";
  // The two parts are given one sign, so that neither overflows unless their sum does.
  const bool borrows = time.whole < 0 && per_second != 1;
  const std::int64_t whole = time.whole / D::period::num + (borrows ? 1 : 0);
  const std::int64_t ticks = time.attoseconds / tick - (borrows ? per_second : 0);
  if (time.whole < 0 ? whole < (limits::min() - ticks) / per_second : whole > (limits::max() - ticks) / per_second)
    return "is out of range for the member's type";
  value = D(static_cast<typename D::rep>(whole * per_second + ticks));
  return nullptr;
}

template <decimal_duration D>
const char* read_duration(std::string_view text, D& value) noexcept {
  split_seconds time;
  const char* const reason = time_scanner(text).read_span(time);
  return reason != nullptr ? reason : detail::to_duration(time, value);
}

/// Returns null, or why the text is not a T. A `sys_time` with no offset is in UTC.
template <time_like T>
STAGEFUSE_INLINE const char* read_time(std::string_view text, T& value,
                                       date_order order = date_order::unknown) noexcept {
  if constexpr (is_instance<T, std::chrono::hh_mm_ss>) {
    typename T::precision span{};
    const char* const reason = detail::read_duration(text, span);
    if (span == T::precision::min()) return "is out of range for the member's type";
    value = T(span);
    return reason;
  } else if constexpr (calendar_time<T>) {
    written_time written;
    if (const char* reason = time_scanner(text).read_moment(written, order)) return reason;
    if (std::same_as<typename T::clock, std::chrono::local_t> && written.offset)
      return "has a time zone, which a local_time would lose; use sys_time";
    const std::int64_t day = std::chrono::sys_days(written.date).time_since_epoch().count();
    written.clock.whole += 86'400 * day - written.offset.value_or(0);
    typename T::duration since{};
    const char* const reason = detail::to_duration(written.clock, since);
    value = T(since);
    return reason;
  } else {
    written_time written;
    if (const char* reason = time_scanner(text).read_moment(written, order)) return reason;
    value = written.date;
    return written.clock.whole == 0 && written.clock.attoseconds == 0
               ? nullptr
               : "has a time of day, which a date would lose; use sys_seconds";
  }
}

inline constexpr std::size_t longest_time_text = 48;

STAGEFUSE_INLINE char* write_two_digits(char* out, unsigned number) noexcept {
  out[0] = static_cast<char>('0' + number / 10);
  out[1] = static_cast<char>('0' + number % 10);
  return out + 2;
}

inline char* write_date(char* out, std::chrono::year_month_day date) {
  const int year = static_cast<int>(date.year());
  const auto month = static_cast<unsigned>(date.month());
  const auto day = static_cast<unsigned>(date.day());
  if (!date.ok()) fail({"cannot write the date ", year, "-", month, "-", day, ": there is no such day"});
  if (year < 0) *out++ = '-';
  const auto digits = static_cast<unsigned>(year < 0 ? -year : year);
  if (digits > 9999) *out++ = static_cast<char>('0' + digits / 10'000);
  out = write_two_digits(write_two_digits(out, digits / 100 % 100), digits % 100);
  *out = '-';
  out = write_two_digits(out + 1, month);
  *out = '-';
  return write_two_digits(out + 1, day);
}

/// With as many decimals as `per_second` calls for.
inline char* write_clock(char* out, std::uint64_t seconds, std::int64_t ticks,
                         std::int64_t per_second) noexcept {
  const std::uint64_t hours = seconds / 3600;
  out = hours < 100 ? write_two_digits(out, static_cast<unsigned>(hours))
                    : std::to_chars(out, out + 20, hours).ptr;
  for (const std::uint64_t part : {seconds / 60 % 60, seconds % 60}) {
    *out = ':';
    out = write_two_digits(out + 1, static_cast<unsigned>(part));
  }
  if (per_second == 1) return out;
  *out++ = '.';
  std::int64_t scale = 1;
  for (; scale % per_second != 0; scale *= 10) ++out;
  std::int64_t decimals = ticks * (scale / per_second);
  for (char* digit = out; scale > 1; scale /= 10, decimals /= 10)
    *--digit = static_cast<char>('0' + decimals % 10);
  return out;
}

/// As ISO 8601, in at most `longest_time_text` bytes. Returns the end.
template <time_like T>
char* write_time(char* out, const T& value) {
  namespace chrono = std::chrono;
  if constexpr (is_instance<T, chrono::hh_mm_ss>) {
    if (value.is_negative()) *out++ = '-';
    const chrono::seconds whole = value.hours() + value.minutes() + value.seconds();
    return write_clock(out, static_cast<std::uint64_t>(whole.count()), value.subseconds().count(),
                       T::precision::period::den);
  } else if constexpr (calendar_time<T>) {
    using period = typename T::period;
    const std::int64_t ticks = value.time_since_epoch().count();
    const std::int64_t fraction = (ticks % period::den + period::den) % period::den;
    const std::int64_t units = ticks / period::den - (ticks % period::den < 0 ? 1 : 0);
    constexpr auto first = chrono::sys_seconds(chrono::sys_days(chrono::year::min() / 1 / 1));
    constexpr auto last = chrono::sys_seconds(chrono::sys_days(chrono::year::max() / 12 / 31));
    if (units < first.time_since_epoch().count() / period::num ||
        units > last.time_since_epoch().count() / period::num)
      fail({"cannot write a time that lies outside the years -32767 to 32767"});
    const chrono::sys_seconds moment{chrono::seconds(units * period::num)};
    const auto day = chrono::floor<chrono::days>(moment);
    out = write_date(out, day);
    if constexpr (period::num % 86'400 != 0) {
      *out = 'T';
      out = write_clock(out + 1, static_cast<std::uint64_t>((moment - day).count()), fraction, period::den);
      if constexpr (std::same_as<typename T::clock, chrono::system_clock>) *out++ = 'Z';
    }
    return out;
  } else {
    return write_date(out, value);
  }
}

}  // namespace stagefuse::detail
