#pragma once

// Random records of every type that JSON and Parquet hold, and an exact way to compare them.

#include <stagefuse/io/nested_record.hpp>

#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace test {

template <class T>
using maybe = std::optional<T>;
using three_ints = std::array<int, 3>;

enum class rank : std::uint16_t {};

struct stop {
  BOOST_HANA_DEFINE_STRUCT(stop, (maybe<std::string>, name), (std::vector<bool>, flags));
};

struct everything {
  BOOST_HANA_DEFINE_STRUCT(everything, (std::int8_t, tiny), (std::uint32_t, count), (rank, grade),
                           (std::int64_t, big), (std::uint64_t, huge), (float, single), (maybe<double>, real),
                           (std::string, text), (std::chrono::year_month_day, day),
                           (std::chrono::sys_time<std::chrono::nanoseconds>, instant),
                           (std::chrono::local_seconds, local),
                           (std::chrono::hh_mm_ss<std::chrono::milliseconds>, clock), (maybe<stop>, home),
                           (maybe<std::vector<maybe<stop>>>, stops), (std::vector<three_ints>, grid));
};

/// Favours the ends of each range, and the text that needs care.
class record_maker {
 public:
  explicit record_maker(unsigned seed) : random_(seed) {}

  template <class T>
  T make() {
    namespace chrono = std::chrono;
    namespace detail = stagefuse::detail;
    using limits = std::numeric_limits<T>;
    T value{};
    if constexpr (std::same_as<T, bool>) {
      value = below(2) == 0;
    } else if constexpr (std::integral<T>) {
      value =
          one_of<T>({limits::min(), limits::max(), 0, static_cast<T>(random_()), static_cast<T>(below(100))});
    } else if constexpr (std::is_enum_v<T>) {
      value = T{make<std::underlying_type_t<T>>()};
    } else if constexpr (std::floating_point<T>) {
      const T any = std::bit_cast<T>(
          static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(random_()));
      value = one_of<T>({limits::lowest(), limits::denorm_min(), limits::quiet_NaN(), -limits::infinity(),
                         -T{0}, T(1.2345678901234567e20), T(7.038531e-26F), any, any, any});
    } else if constexpr (std::same_as<T, std::string>) {
      while (below(8) != 0)
        value += one_of<std::string>({"a",
                                      "\"",
                                      "\\",
                                      "\n",
                                      "\r",
                                      "\t",
                                      {'\0'},
                                      "\x1f",
                                      "\x7f",
                                      "é",
                                      "😀",
                                      "\\u0041",
                                      "several plain words"});
    } else if constexpr (std::same_as<T, chrono::year_month_day>) {
      value = chrono::sys_days(chrono::days(below(4'000'000) - 1'000'000));
    } else if constexpr (std::same_as<T, chrono::local_seconds>) {
      value += chrono::seconds(below(200'000'000'000) - 60'000'000'000);
    } else if constexpr (detail::calendar_time<T>) {
      value += typename T::duration(make<std::int64_t>());
    } else if constexpr (detail::time_like<T>) {
      value = T(chrono::milliseconds(below(86'400'000)));
    } else if constexpr (detail::optional_shaped<T>) {
      if (below(4) != 0) value = make<typename T::value_type>();
    } else if constexpr (detail::vector_shaped<T>) {
      while (below(3) != 0) value.push_back(make<typename T::value_type>());
    } else if constexpr (detail::is_std_array<T>) {
      for (auto& item : value) item = make<typename T::value_type>();
    } else {
      detail::for_each_named(value, [&]<class Member>(auto, Member& member) { member = make<Member>(); });
    }
    return value;
  }

  template <class T>
  std::vector<T> make(std::size_t count) {
    std::vector<T> records;
    while (records.size() < count) records.push_back(make<T>());
    return records;
  }

 private:
  std::int64_t below(std::uint64_t limit) { return static_cast<std::int64_t>(random_() % limit); }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::mt19937_64 random_;
};

/// Text that differs for any two values, but for one NaN and another. Times are shown as their counts.
template <class T>
std::string shown(const T& value) {
  namespace detail = stagefuse::detail;
  if constexpr (detail::stored_text<T>) {
    return detail::quote(value);
  } else if constexpr (std::same_as<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::floating_point<T>) {
    return detail::is_nan(value) ? "nan" : detail::message({value});
  } else if constexpr (std::same_as<T, std::chrono::year_month_day>) {
    return shown(std::chrono::sys_days(value));
  } else if constexpr (detail::stored_value<T>) {
    return detail::message({detail::as_number(value)});
  } else if constexpr (detail::optional_shaped<T>) {
    return value ? shown(*value) : "null";
  } else {
    std::string parts;
    const auto add = [&](const auto& part) { parts.append(parts.empty() ? "" : " ").append(shown(part)); };
    if constexpr (detail::named_struct<T>) {
      detail::for_each_named(value, [&](auto, const auto& member) { add(member); });
    } else {
      for (const typename T::value_type& item : value) add(item);
    }
    return detail::message({detail::named_struct<T> ? "{" : "[", parts, detail::named_struct<T> ? "}" : "]"});
  }
}

inline constexpr auto show = [](const auto& value) { return shown(value); };

template <class T>
std::vector<std::string> each_shown(const std::vector<T>& records) {
  std::vector<std::string> texts;
  texts.reserve(records.size());
  for (const T& record : records) texts.push_back(shown(record));
  return texts;
}

}  // namespace test
