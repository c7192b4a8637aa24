#pragma once

// Which columns a member may read, and how. Each `convert` fills `out` with a batch's values, or returns
// false if the column's type does not suit; so an empty batch serves to check the type. A value that does not
// fit is an error.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <arrow/util/decimal.h>
#include <parquet/types.h>

#include <stagefuse/io/nested_record.hpp>
#include <stagefuse/parquet/column_batch.hpp>

namespace stagefuse::detail {

template <class Stored, class T, class Convert>
bool convert_each(const column_batch& batch, T* out, Convert convert) {
  for (const Stored& value : batch.values<Stored>()) *out++ = convert(value);
  return true;
}

/// `convert` takes any integer.
template <class T, class Convert>
bool convert_integers(const column_batch& batch, T* out, Convert convert) {
  const parquet::LogicalType& type = batch.logical_type();
  const bool is_signed = !type.is_int() || static_cast<const parquet::IntLogicalType&>(type).is_signed();
  if (batch.physical_type() == parquet::Type::INT32)
    return is_signed ? convert_each<std::int32_t>(batch, out, convert)
                     : convert_each<std::uint32_t>(batch, out, convert);
  if (batch.physical_type() == parquet::Type::INT64)
    return is_signed ? convert_each<std::int64_t>(batch, out, convert)
                     : convert_each<std::uint64_t>(batch, out, convert);
  return false;
}

/// `convert` takes a `string_view`.
template <class T, class Convert>
bool convert_bytes(const column_batch& batch, T* out, Convert convert) {
  const auto text = [](const void* bytes, std::size_t size) {
    return std::string_view(static_cast<const char*>(bytes), size);
  };
  if (batch.physical_type() == parquet::Type::BYTE_ARRAY)
    return convert_each<parquet::ByteArray>(
        batch, out, [&](const auto& value) { return convert(text(value.ptr, value.len)); });
  const std::size_t size = batch.fixed_length();
  return batch.physical_type() == parquet::Type::FIXED_LEN_BYTE_ARRAY &&
         convert_each<parquet::FLBA>(batch, out,
                                     [&](const auto& value) { return convert(text(value.ptr, size)); });
}

// ---- Bools and text ----

inline bool convert(const column_batch& batch, bool* out) {
  return batch.physical_type() == parquet::Type::BOOLEAN && convert_each<bool>(batch, out, std::identity{});
}

inline bool convert(const column_batch& batch, std::string_view* out) {
  const parquet::LogicalType& type = batch.logical_type();
  return !type.is_decimal() && !type.is_float16() && !type.is_interval() &&
         convert_bytes(batch, out, std::identity{});
}

// ---- Numbers ----

template <stored_number T>
[[noreturn]] STAGEFUSE_COLD void refuse_number(const column_batch& batch, message_part value) {
  batch.field().refuse({"holds ", value, ", which does not fit ", number_name<T>()});
}

/// How many digits follow the point, if the column holds integers or decimals.
inline std::optional<int> decimal_scale(const parquet::LogicalType& type) {
  if (type.is_decimal()) return static_cast<const parquet::DecimalLogicalType&>(type).scale();
  return type.is_none() || type.is_int() ? std::optional(0) : std::nullopt;
}

/// A big-endian integer of up to 32 bytes.
inline arrow::Decimal256 unscaled_decimal(const column_batch& batch, std::string_view bytes) {
  const auto number = arrow::Decimal256::FromBigEndian(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                       static_cast<std::int32_t>(bytes.size()));
  if (!number.ok()) batch.field().refuse({"holds a decimal of ", bytes.size(), " bytes"});
  return *number;
}

/// `convert` takes any integer, and `convert_long` the digits of one beyond 64 bits.
template <class T, class Convert, class ConvertLong>
bool convert_unscaled(const column_batch& batch, T* out, Convert convert, ConvertLong convert_long) {
  const auto from_bytes = [&](std::string_view bytes) {
    const arrow::Decimal256 number = unscaled_decimal(batch, bytes);
    const auto low = static_cast<std::int64_t>(number.low_bits());
    return number == arrow::Decimal256(low) ? convert(low) : convert_long(number.ToIntegerString());
  };
  return convert_integers(batch, out, convert) ||
         (batch.logical_type().is_decimal() && convert_bytes(batch, out, from_bytes));
}

template <stored_number T>
T from_digits(const column_batch& batch, const std::string& digits) {
  const std::optional<T> value = try_parse<T>(digits);
  if (!value) refuse_number<T>(batch, digits);
  return *value;
}

template <class T>
  requires(stored_enum<T> || (stored_number<T> && std::integral<T>))
bool convert(const column_batch& batch, T* out) {
  using integer =
      typename std::conditional_t<stored_enum<T>, std::underlying_type<T>, std::type_identity<T>>::type;
  const auto narrow = [&](auto value) {
    if (!std::in_range<integer>(value)) refuse_number<integer>(batch, value);
    return static_cast<T>(value);
  };
  const auto narrow_long = [&](const std::string& digits) {
    return static_cast<T>(from_digits<integer>(batch, digits));
  };
  return decimal_scale(batch.logical_type()) == 0 && convert_unscaled(batch, out, narrow, narrow_long);
}

/// Each decimal becomes the nearest double.
template <std::floating_point T>
bool convert_decimals(const column_batch& batch, T* out, int scale) {
  constexpr int largest_exact_power = 22;
  constexpr std::int64_t largest_exact_integer = std::int64_t{1} << 53;
  double divisor = 1;
  for (int power = 0; power < std::min(scale, largest_exact_power); ++power) divisor *= 10;
  const auto through_text = [&](const std::string& digits) {
    return from_digits<T>(batch, message({digits, "e-", scale}));
  };
  const auto divide = [&](auto value) {
    const bool is_exact = scale <= largest_exact_power && std::cmp_less(value, largest_exact_integer) &&
                          std::cmp_greater(value, -largest_exact_integer);
    return scale == 0 || is_exact ? static_cast<T>(static_cast<double>(value) / divisor)
                                  : through_text(message({value}));
  };
  return convert_unscaled(batch, out, divide, through_text);
}

template <stored_number T>
  requires std::floating_point<T>
bool convert(const column_batch& batch, T* out) {
  const auto narrow = [&](auto value) {
    if (sizeof(T) < sizeof value && is_finite(value) && !fits_float(value)) refuse_number<T>(batch, value);
    return static_cast<T>(value);
  };
  if (batch.physical_type() == parquet::Type::DOUBLE) return convert_each<double>(batch, out, narrow);
  if (batch.physical_type() == parquet::Type::FLOAT) return convert_each<float>(batch, out, narrow);
  const std::optional<int> scale = decimal_scale(batch.logical_type());
  return scale && convert_decimals(batch, out, *scale);
}

// ---- Dates and times ----

inline constexpr std::int64_t seconds_per_day = 86'400;

template <std::int64_t PerSecond>
split_seconds split_ticks(std::int64_t ticks) noexcept {
  const std::int64_t borrowed = ticks % PerSecond < 0 ? 1 : 0;
  return {ticks / PerSecond - borrowed,
          (ticks % PerSecond + borrowed * PerSecond) * (attoseconds_per_second / PerSecond)};
}

/// The old timestamps, which Spark still writes: a Julian day, and nanoseconds into it.
inline split_seconds split_int96(const parquet::Int96& value) noexcept {
  const parquet::DecodedInt96 decoded = parquet::DecodeInt96Timestamp(value);
  split_seconds time = split_ticks<1'000'000'000>(static_cast<std::int64_t>(decoded.nanoseconds));
  time.whole +=
      (static_cast<std::int32_t>(value.value[2]) - parquet::kJulianToUnixEpochDays) * seconds_per_day;
  return time;
}

/// `time` counts from 1970, or for a time of day from midnight.
template <time_like T>
T to_time(const column_batch& batch, split_seconds time) {
  namespace chrono = std::chrono;
  if constexpr (std::same_as<T, chrono::year_month_day>) {
    const auto day = to_time<chrono::sys_days>(batch, time);
    if (day < chrono::sys_days(chrono::year::min() / 1 / 1) ||
        day > chrono::sys_days(chrono::year::max() / 12 / 31))
      batch.field().refuse({"holds a date outside the years -32767 to 32767"});
    return day;
  } else {
    auto span = [] {
      if constexpr (calendar_time<T>)
        return typename T::duration{};
      else
        return typename T::precision{};
    }();
    if (!calendar_time<T> && (time.whole < 0 || time.whole > seconds_per_day))
      batch.field().refuse({"holds a time that is not within a day"});
    if (const char* const reason = detail::to_duration(time, span))
      batch.field().refuse({"holds a time that ", reason});
    return T(span);
  }
}

template <time_like T>
bool convert_ticks(const column_batch& batch, T* out, parquet::LogicalType::TimeUnit::unit unit) {
  const auto in_unit = [&]<std::int64_t PerSecond>() {
    const auto convert = [&](std::int64_t ticks) { return to_time<T>(batch, split_ticks<PerSecond>(ticks)); };
    return batch.physical_type() == parquet::Type::INT32 ? convert_each<std::int32_t>(batch, out, convert)
                                                         : convert_each<std::int64_t>(batch, out, convert);
  };
  if (unit == parquet::LogicalType::TimeUnit::MILLIS) return in_unit.template operator()<1'000>();
  if (unit == parquet::LogicalType::TimeUnit::MICROS) return in_unit.template operator()<1'000'000>();
  return unit == parquet::LogicalType::TimeUnit::NANOS && in_unit.template operator()<1'000'000'000>();
}

/// As with text, a time with no zone may be read as UTC, but one in UTC is no `local_time`.
template <time_like T>
bool convert(const column_batch& batch, T* out) {
  const parquet::LogicalType& type = batch.logical_type();
  if constexpr (is_instance<T, std::chrono::hh_mm_ss>) {
    return type.is_time() &&
           convert_ticks(batch, out, static_cast<const parquet::TimeLogicalType&>(type).time_unit());
  } else {
    if (type.is_date())
      return convert_each<std::int32_t>(
          batch, out, [&](std::int32_t day) { return to_time<T>(batch, {day * seconds_per_day}); });
    if (batch.physical_type() == parquet::Type::INT96)
      return convert_each<parquet::Int96>(
          batch, out, [&](const auto& value) { return to_time<T>(batch, split_int96(value)); });
    if (!type.is_timestamp()) return false;
    const auto& timestamp = static_cast<const parquet::TimestampLogicalType&>(type);
    return !(wall_clock_time<T> && timestamp.is_adjusted_to_utc()) &&
           convert_ticks(batch, out, timestamp.time_unit());
  }
}

/// For messages, as in "cannot be read as a string".
template <stored_value T>
std::string value_name() {
  if constexpr (stored_number<T>)
    return number_name<T>();
  else if constexpr (time_like<T>)
    return is_instance<T, std::chrono::hh_mm_ss> ? "a time of day"
           : wall_clock_time<T>                  ? "a local_time"
                                                 : "a date or sys_time";
  else
    return stored_text<T> ? "a string" : stored_enum<T> ? "an enum" : "a bool";
}

}  // namespace stagefuse::detail
