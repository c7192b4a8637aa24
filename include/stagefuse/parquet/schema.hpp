#pragma once

// How each type of member is written: its place in the schema, and the value that its column stores.

#include <chrono>
#include <cstdint>
#include <limits>
#include <ratio>
#include <string>
#include <string_view>

#include <parquet/schema.h>
#include <parquet/types.h>

#include <stagefuse/io/nested_record.hpp>

namespace stagefuse::detail {

template <class T>
concept calendar_date =
    std::same_as<T, std::chrono::year_month_day> || (calendar_time<T> && T::period::num % 86'400 == 0);

/// The coarsest of Parquet's units that loses nothing. For a time of day, milliseconds would be another type.
template <class Period, class Coarsest>
using stored_unit =
    std::conditional_t<Coarsest::den % Period::den == 0, Coarsest,
                       std::conditional_t<std::micro::den % Period::den == 0, std::micro, std::nano>>;

template <class Stored, class Unit, class Duration>
Stored ticks_of(Duration span) {
  using factor = std::ratio_divide<typename Duration::period, Unit>;
  using limits = std::numeric_limits<Stored>;
  const std::int64_t ticks = span.count() / factor::den;
  if (span.count() % factor::den != 0 || ticks < limits::min() / factor::num ||
      ticks > limits::max() / factor::num)
    fail({"saveAsParquetFile: a date or time is beyond the range or precision that Parquet has"});
  return static_cast<Stored>(ticks * factor::num);
}

template <stored_value T>
auto to_stored(const T& value) {
  namespace chrono = std::chrono;
  if constexpr (stored_text<T>) {
    return std::string_view(value);
  } else if constexpr (std::same_as<T, chrono::year_month_day>) {
    if (!value.ok()) fail({"saveAsParquetFile: a year_month_day names a day that does not exist"});
    return to_stored(chrono::sys_days(value));
  } else if constexpr (calendar_date<T>) {
    return ticks_of<std::int32_t, chrono::days::period>(value.time_since_epoch());
  } else if constexpr (calendar_time<T>) {
    return ticks_of<std::int64_t, stored_unit<typename T::period, std::milli>>(value.time_since_epoch());
  } else if constexpr (time_like<T>) {
    if (value.is_negative() || value.hours() >= chrono::days(1))
      fail({"saveAsParquetFile: an hh_mm_ss is not within a day, as Parquet's times must be"});
    return ticks_of<std::int64_t, stored_unit<typename T::precision::period, std::micro>>(
        value.to_duration());
  } else if constexpr (stored_enum<T> || (stored_number<T> && std::integral<T>)) {
    return static_cast<std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>>(value);
  } else {
    return value;
  }
}

template <stored_value T>
constexpr parquet::Type::type physical_type_of() {
  using stored = decltype(detail::to_stored(std::declval<T>()));
  if (stored_text<T>) return parquet::Type::BYTE_ARRAY;
  if (std::same_as<T, bool>) return parquet::Type::BOOLEAN;
  if (std::floating_point<T>) return sizeof(T) == 4 ? parquet::Type::FLOAT : parquet::Type::DOUBLE;
  return sizeof(stored) == 4 ? parquet::Type::INT32 : parquet::Type::INT64;
}

template <stored_value T>
std::shared_ptr<const parquet::LogicalType> logical_type_of() {
  using type = parquet::LogicalType;
  const auto named = [](auto unit) {
    return unit.den == std::milli::den   ? type::TimeUnit::MILLIS
           : unit.den == std::micro::den ? type::TimeUnit::MICROS
                                         : type::TimeUnit::NANOS;
  };
  if constexpr (stored_text<T>)
    return type::String();
  else if constexpr (calendar_date<T>)
    return type::Date();
  else if constexpr (calendar_time<T>)
    return type::Timestamp(!wall_clock_time<T>, named(stored_unit<typename T::period, std::milli>{}));
  else if constexpr (time_like<T>)
    return type::Time(false, named(stored_unit<typename T::precision::period, std::micro>{}));
  else if constexpr (stored_enum<T>)
    return logical_type_of<std::underlying_type_t<T>>();
  else if constexpr (stored_number<T> && std::integral<T>)
    return type::Int(8 * sizeof(T), std::is_signed_v<T>);
  else
    return type::None();
}

template <class T>
parquet::schema::NodePtr schema_of(const std::string& name,
                                   parquet::Repetition::type repetition = parquet::Repetition::REQUIRED) {
  using parquet::schema::GroupNode;
  if constexpr (stored_value<T>) {
    return parquet::schema::PrimitiveNode::Make(name, repetition, logical_type_of<T>(),
                                                physical_type_of<T>());
  } else if constexpr (optional_shaped<T>) {
    return schema_of<typename T::value_type>(name, parquet::Repetition::OPTIONAL);
  } else if constexpr (sequence_shaped<T>) {
    const auto entries = GroupNode::Make("list", parquet::Repetition::REPEATED,
                                         {schema_of<typename T::value_type>("element")});
    return GroupNode::Make(name, repetition, {entries}, parquet::LogicalType::List());
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return GroupNode::Make(name, repetition,
                             {schema_of<named_member_t<I, T>>(std::string(member_names<T>()[I]))...});
    }(std::make_index_sequence<named_count<T>>{});
  }
}

template <class T>
consteval std::size_t column_count() {
  if constexpr (stored_value<T>) {
    return 1;
  } else if constexpr (named_struct<T>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (column_count<named_member_t<I, T>>() + ...);
    }(std::make_index_sequence<named_count<T>>{});
  } else {
    return column_count<typename T::value_type>();
  }
}

}  // namespace stagefuse::detail
