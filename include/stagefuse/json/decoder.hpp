#pragma once

// Fills a record from a parsed JSON value.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <simdjson.h>

#include <stagefuse/io/nested_record.hpp>
#include <stagefuse/json/tokens.hpp>

namespace stagefuse::detail {

/// Why a value does not suit its member, and where it is. Each level adds itself on the way out.
struct json_mismatch {
  std::string reason;
  std::string member;              // such as ".stops[2].name"
  std::vector<std::size_t> route;  // as json_token_at takes it
};

class json_decoder {
 public:
  using element = simdjson::dom::element;

  explicit json_decoder(date_order dates) noexcept : dates_(dates) {}

  /// After a `read` that returned false.
  const json_mismatch& mismatch() const noexcept { return mismatch_; }

  STAGEFUSE_INLINE bool read(element from, bool& value) {
    return from.get(value) == simdjson::SUCCESS || refuse(from, "true or false");
  }

  template <stored_text T>
  STAGEFUSE_INLINE bool read(element from, T& value) {
    std::string_view text;
    if (from.get(text) != simdjson::SUCCESS) return refuse(from, "a string");
    value = text;
    return true;
  }

  template <stored_number T>
  STAGEFUSE_INLINE bool read(element from, T& value) {
    if constexpr (std::integral<T>) {
      std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t> wide = 0;
      if (from.get(wide) != simdjson::SUCCESS || !std::in_range<T>(wide))
        return read_whole_float(from, value);
      value = static_cast<T>(wide);
    } else {
      double wide = 0;
      if (from.get(wide) != simdjson::SUCCESS) return read_non_finite(from, value);
      if (std::same_as<T, float> && !fits_float(wide)) return refuse_number<T>();
      value = static_cast<T>(wide);
    }
    return true;
  }

  template <stored_enum T>
  bool read(element from, T& value) {
    std::underlying_type_t<T> number = 0;
    const bool good = read(from, number);
    value = static_cast<T>(number);
    return good;
  }

  template <time_like T>
  bool read(element from, T& value) {
    std::string_view text;
    if (from.get(text) != simdjson::SUCCESS) return refuse(from, "a date or time in a string");
    const char* const reason = read_time(text, value, dates_);
    return reason == nullptr || refuse({quote(text, 200), " ", reason});
  }

  template <class T>
  STAGEFUSE_INLINE bool read(element from, std::optional<T>& value) {
    value.reset();
    return from.is_null() || read(from, value.emplace());
  }

  template <sequence_shaped T>
  bool read(element from, T& items) {
    simdjson::dom::array array;
    if (from.get(array) != simdjson::SUCCESS) return refuse(from, "an array");
    if constexpr (vector_shaped<T>) {
      items.clear();
      items.reserve(array.size());
    } else if (array.size() != items.size()) {
      return refuse({"has ", array.size(), " elements, not ", items.size()});
    }
    std::size_t index = 0;
    for (const element child : array) {
      typename T::value_type item{};
      if (!read(child, item)) return within(index, {"[", index, "]"});
      if constexpr (vector_shaped<T>)
        items.push_back(std::move(item));
      else
        items[index] = std::move(item);
      ++index;
    }
    return true;
  }

  template <named_struct T>
  bool read(element from, T& record) {
    simdjson::dom::object object;
    if (from.get(object) != simdjson::SUCCESS) return refuse(from, "an object");
    std::array<bool, names<T>.size()> found{};
    std::size_t position = 0;
    std::size_t filled = 0;
    for (const simdjson::dom::key_value_pair field : object) {
      bool good = true;
      for_each_named(record, [&](auto index, auto& member) STAGEFUSE_INLINE_LAMBDA {
        constexpr std::string_view name = names<T>[index];
        if (field.key != name) return;
        ++filled;
        good = read_member(field.value, position, name, found[index], member);
      });
      if (!good) return false;
      ++position;
    }
    if (filled == found.size()) return true;

    bool good = true;
    for_each_named(record, [&](auto index, auto& member) {
      if (good && !found[index]) good = read_loosely(object, names<T>[index], names<T>, member);
    });
    return good;
  }

 private:
  template <class T>
  static constexpr auto names = member_names<T>();

  template <class T>
  STAGEFUSE_INLINE bool read_member(element from, std::size_t position, std::string_view name, bool& found,
                                    T& member) {
    const bool good = std::exchange(found, true) ? refuse({"is given twice"}) : read(from, member);
    return good || within(position, {".", name});
  }

  /// For a member that no key spells exactly. A key that spells one of its `siblings` is taken.
  template <class T>
  STAGEFUSE_NOINLINE bool read_loosely(simdjson::dom::object object, std::string_view name,
                                       std::span<const std::string_view> siblings, T& member) {
    bool found = false;
    std::size_t position = 0;
    for (const auto [key, value] : object) {
      const bool matches =
          same_name(key, name) && std::find(siblings.begin(), siblings.end(), key) == siblings.end();
      if (matches && !read_member(value, position, name, found, member)) return false;
      ++position;
    }
    if (found) return true;
    if constexpr (optional_shaped<T>) {
      member.reset();
      return true;
    } else {
      return refuse({"has no key ", quote(name), "; make the member a std::optional if it may be absent"});
    }
  }

  /// Some writers spell 3 as 3.0. From 2^53 up, a double may not be the number that was written.
  template <std::integral T>
  STAGEFUSE_NOINLINE bool read_whole_float(element from, T& value) {
    double number = 0;
    if (from.get(number) != simdjson::SUCCESS) return refuse(from, "a number");
    if (std::trunc(number) != number) return refuse({"is not a whole number"});
    if (std::abs(number) >= 0x1p53 || !std::in_range<T>(static_cast<std::int64_t>(number)))
      return refuse_number<T>();
    value = static_cast<T>(number);
    return true;
  }

  template <std::floating_point T>
  STAGEFUSE_NOINLINE bool read_non_finite(element from, T& value) {
    std::string_view text;
    if (from.get(text) != simdjson::SUCCESS || !names_non_finite(text)) return refuse(from, "a number");
    value = parse<T>(text);
    return true;
  }

  template <class T>
  STAGEFUSE_COLD bool refuse_number() {
    return refuse({"does not fit ", number_name<T>()});
  }

  STAGEFUSE_COLD bool refuse(element found, const char* wanted) {
    if (found.is_null()) return refuse({"is null; only a std::optional may be"});
    const char* const kind = found.is_object()   ? "an object"
                             : found.is_array()  ? "an array"
                             : found.is_string() ? "a string"
                             : found.is_bool()   ? "a bool"
                                                 : "a number";
    return refuse({"is ", kind, ", not ", wanted});
  }

  STAGEFUSE_COLD bool refuse(std::initializer_list<message_part> reason) {
    mismatch_ = {message(reason), {}, {}};
    return false;
  }

  STAGEFUSE_COLD bool within(std::size_t child, std::initializer_list<message_part> step) {
    mismatch_.member.insert(0, message(step));
    mismatch_.route.push_back(child);
    return false;
  }

  date_order dates_;
  json_mismatch mismatch_;
};

}  // namespace stagefuse::detail
