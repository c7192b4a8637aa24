#pragma once

// Dates and times as people spell them. A failure is a reason, which reads on from the text: "13:61" ...

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include <stagefuse/platform/compiler.hpp>
#include <stagefuse/text/ascii.hpp>

namespace stagefuse {

/// How to read a date such as 01/02/2024.
enum class date_order : std::uint8_t { unknown, day_first, month_first };

namespace detail {

inline constexpr std::int64_t attoseconds_per_second = 1'000'000'000'000'000'000;

inline constexpr const char* ambiguous_date = "may have its day or its month first; set the option dates";

/// Whole seconds, and a fraction that is added to them.
struct split_seconds {
  std::int64_t whole = 0;
  std::int64_t attoseconds = 0;
};

struct written_time {
  std::chrono::year_month_day date{};
  split_seconds clock;
  std::optional<std::int64_t> offset;      // in seconds east of UTC
  date_order shown = date_order::unknown;  // by a number that cannot be a month
};

class time_scanner {
 public:
  explicit time_scanner(std::string_view text) noexcept : rest_(text) {}

  /// A date, and perhaps a time of day and its offset.
  STAGEFUSE_INLINE const char* read_moment(written_time& result, date_order order) noexcept {
    if (!take_iso_date(result.date)) {
      if (const char* reason = take_other_date(result, order)) return reason;
    }
    if (!result.date.ok()) return "is not a day of the calendar";
    return rest_.empty() ? nullptr : read_time_of_day(result);
  }

  /// Hours, minutes and seconds, which may be negative or more than a day.
  STAGEFUSE_NOINLINE const char* read_span(split_seconds& result) noexcept {
    const bool negative = take('-');
    if (!take_clock(result) || !rest_.empty()) return "is not a time such as 13:45:00";
    if (negative && result.attoseconds == 0) result.whole = -result.whole;
    if (negative && result.attoseconds != 0)
      result = {-result.whole - 1, attoseconds_per_second - result.attoseconds};
    return nullptr;
  }

 private:
  static constexpr const char* not_a_date = "is not a date such as 2024-01-31";

  /// A run of digits, or a month's name.
  struct part {
    std::int64_t value = 0;
    std::size_t digits = 0;
  };

  static std::chrono::year_month_day date_of(std::int64_t year, std::int64_t month,
                                             std::int64_t day) noexcept {
    if (year < -32767 || year > 32767 || month > 12 || day > 31) return {};
    return {std::chrono::year(static_cast<int>(year)), std::chrono::month(static_cast<unsigned>(month)),
            std::chrono::day(static_cast<unsigned>(day))};
  }

  bool take(char byte) noexcept {
    const bool found = !rest_.empty() && rest_.front() == byte;
    if (found) rest_.remove_prefix(1);
    return found;
  }

  bool take_word(std::string_view word) noexcept {
    const bool found = is_in_any_case(rest_.substr(0, word.size()), word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  part take_digits(std::size_t most) noexcept {
    part number;
    for (; number.digits < most && !rest_.empty() && is_digit(rest_.front()); ++number.digits) {
      number.value = 10 * number.value + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    return number;
  }

  STAGEFUSE_INLINE bool take_iso_date(std::chrono::year_month_day& date) noexcept {
    constexpr std::size_t size = 10;
    if (rest_.size() < size || rest_[4] != '-' || rest_[7] != '-') return false;
    bool all_digits = true;
    const auto two_at = [&](std::size_t at) {
      all_digits &= is_digit(rest_[at]) && is_digit(rest_[at + 1]);
      return 10 * (rest_[at] - '0') + rest_[at + 1] - '0';
    };
    date = date_of(100 * two_at(0) + two_at(2), two_at(5), two_at(8));
    if (all_digits) rest_.remove_prefix(size);
    return all_digits;
  }

  part take_date_part() noexcept {
    constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
    if (const part number = take_digits(8); number.digits != 0) {
      for (const std::string_view ending : {"st", "nd", "rd", "th"}) take_word(ending);
      return number;
    }
    std::size_t letters = 0;
    while (letters < rest_.size() && is_letter(rest_[letters])) ++letters;
    for (std::size_t i = 0; letters >= 3 && i < months.size(); ++i) {
      if (letters <= months[i].size() && take_word(months[i].substr(0, letters)))
        return {static_cast<std::int64_t>(i + 1), 0};
    }
    return {};
  }

  /// Returns the first byte of what stands between two parts of a date.
  char take_gap() noexcept {
    const char first = rest_.empty() ? '\0' : rest_.front();
    static_cast<void>(take('-') || take('/') || take('.') || take(','));
    take(' ');
    return first;
  }

  STAGEFUSE_NOINLINE const char* take_other_date(written_time& result, date_order order) noexcept {
    const bool before_year_zero = take('-');
    if (!before_year_zero) take('+');
    const part first = take_date_part();
    if (first.digits == 8 && !before_year_zero) {
      result.date = date_of(first.value / 10'000, first.value / 100 % 100, first.value % 100);
      return nullptr;
    }
    if (first.digits == 5 && (rest_.empty() || rest_.front() == '.'))
      return "looks like a spreadsheet's day number; format the column as dates, and save it again";
    const char gap = take_gap();
    const part second = take_date_part();
    take_gap();
    const part third = take_date_part();
    if (second.value == 0 || third.digits == 0) return not_a_date;
    if (first.digits >= 4) {
      result.date = date_of(before_year_zero ? -first.value : first.value, second.value, third.value);
      return nullptr;
    }
    if (first.value == 0 || before_year_zero) return not_a_date;
    if (third.digits != 4) return "does not say its century; write the year with four digits";

    if (first.digits == 0 || second.digits == 0) {
      order = first.digits == 0 ? date_order::month_first : date_order::day_first;
    } else {
      if ((first.value > 12) != (second.value > 12))
        result.shown = first.value > 12 ? date_order::day_first : date_order::month_first;
      if (order == date_order::unknown) order = result.shown;
      if (order == date_order::unknown && (gap == '.' || first.value == second.value || first.value > 12))
        order = date_order::day_first;
      if (order == date_order::unknown) return ambiguous_date;
      if (result.shown != date_order::unknown && result.shown != order)
        return "has its day and month the other way round from the file's other dates";
    }
    result.date = order == date_order::day_first ? date_of(third.value, second.value, first.value)
                                                 : date_of(third.value, first.value, second.value);
    return nullptr;
  }

  bool take_sixtieths(std::int64_t& total) noexcept {
    const part number = take_digits(2);
    total += number.value;
    return number.digits == 2 && number.value < 60;
  }

  bool take_clock(split_seconds& result) noexcept {
    const part hours = take_digits(15);
    std::int64_t minutes = 60 * hours.value;
    if (hours.digits == 0 || !take(':') || !take_sixtieths(minutes)) return false;
    result.whole = 60 * minutes;
    if (take(':')) {
      if (!take_sixtieths(result.whole)) return false;
      if (take('.') || take(',')) {
        const part fraction = take_digits(18);
        if (fraction.digits == 0) return false;
        result.attoseconds = fraction.value;
        for (std::size_t i = fraction.digits; i < 18; ++i) result.attoseconds *= 10;
      }
    }
    if (rest_.empty()) return true;
    take(' ');
    const bool afternoon = take_word("pm");
    if (!afternoon && !take_word("am")) return true;
    result.whole += 3600 * (hours.value % 12 + (afternoon ? 12 : 0) - hours.value);
    return hours.value >= 1 && hours.value <= 12;
  }

  bool take_offset(std::optional<std::int64_t>& offset) noexcept {
    take(' ');
    if (take_word("z") || take_word("utc") || take_word("gmt")) offset = 0;
    const bool west = take('-');
    if (!west && !take('+')) return true;
    const part hours = take_digits(2);
    std::int64_t minutes = 60 * hours.value;
    if ((take(':') || !rest_.empty()) && !take_sixtieths(minutes)) return false;
    offset = (west ? -60 : 60) * minutes;
    return hours.digits == 2 && hours.value < 24;
  }

  STAGEFUSE_NOINLINE const char* read_time_of_day(written_time& result) noexcept {
    take(',');
    const bool valid = (take('T') || take(' ') || take('t') || take(':')) && take_clock(result.clock) &&
                       result.clock.whole < 86'400 && (rest_.empty() || take_offset(result.offset)) &&
                       rest_.empty();
    return valid ? nullptr
                 : "is not a date and time such as 2024-01-31 13:45:00, with Z or +01:00 for a zone";
  }

  std::string_view rest_;
};

}  // namespace detail
}  // namespace stagefuse
