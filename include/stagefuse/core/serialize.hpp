#pragma once

// Records as bytes, the form in which a shuffle holds them. A part with no serializer stays in memory as an
// object, and its address stands in for it.

#include <cstring>
#include <memory>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/core/box_list.hpp>
#include <stagefuse/core/bytes.hpp>
#include <stagefuse/core/own.hpp>
#include <stagefuse/core/serializer.hpp>

namespace stagefuse {

namespace detail {

template <class T, std::size_t... I>
consteval bool has_padding(std::index_sequence<I...>) {
  return sizeof(T) != (sizeof(member_t<I, T>) + ... + 0);
}

/// A flat type is copied as it lies in memory. Padding would take stray bytes to disk, and so rules that out.
struct flat_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (has_serializer<T> || !std::is_trivially_copyable_v<T> || optional_shaped<T>)
      return verdict::no;
    else if constexpr (packed_record<T>)
      return verdict::yes;
    else if constexpr (has_members<T>)
      return has_padding<T>(member_indexes<T>{}) ? verdict::no : verdict::ask_parts;
    else
      return is_std_array<T> ? verdict::ask_parts : verdict::yes;
  }
};

enum class encoding : std::uint8_t { custom, flat, text, optional, sequence, members, boxed };

template <class T>
consteval encoding encoding_of() {
  if constexpr (has_serializer<T>)
    return encoding::custom;
  else if constexpr (std::same_as<T, std::string>)
    return encoding::text;
  else if constexpr (tuple_shaped<T>)
    return encoding::members;
  else if constexpr (optional_shaped<T>)
    return encoding::optional;
  else if constexpr (holds_throughout<flat_rule, T>())
    return encoding::flat;
  else if constexpr (sequence_shaped<T>)
    return encoding::sequence;
  else
    return plain_aggregate<T> ? encoding::members : encoding::boxed;
}

template <class T, encoding Kind>
concept encoded_as = encoding_of<T>() == Kind;

struct spillable_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (encoded_as<T, encoding::custom> || encoded_as<T, encoding::flat> ||
                  encoded_as<T, encoding::text>)
      return verdict::yes;
    else
      return encoded_as<T, encoding::boxed> ? verdict::no : verdict::ask_parts;
  }
};

/// No part of it is boxed, so it can leave memory.
template <class T>
concept spillable = holds_throughout<spillable_rule, T>();

/// A vector that is copied as one block.
template <class T>
concept flat_vector =
    vector_shaped<T> && encoded_as<typename T::value_type, encoding::flat> &&
    !std::same_as<typename T::value_type, bool> && std::is_default_constructible_v<typename T::value_type>;

/// A length is one byte, or this byte and then eight.
inline constexpr std::uint8_t long_length = 255;

/// The one description of the encoding's written side. `Output` either counts the bytes or stores them.
template <class Output>
class encoder {
 public:
  /// Writes any record, for use in a `serializer`.
  template <class Value>
  void write(const Value& value) {
    write_as<owned_t<std::decay_t<const Value>>>(value);
  }

  /// Writes `value`, which may be a borrowing spelling of T. Only a boxed part is moved from.
  template <class T, class Value>
  STAGEFUSE_INLINE void write_as(Value&& value) {
    if constexpr (encoded_as<T, encoding::custom>) {
      serializer<T>::write(output(), std::as_const(value));
    } else if constexpr (encoded_as<T, encoding::flat>) {
      output().write_bytes(std::addressof(value), sizeof(T));
    } else if constexpr (encoded_as<T, encoding::text>) {
      const std::string_view text = value;
      write_length(text.size());
      output().write_bytes(text.data(), text.size());
    } else if constexpr (encoded_as<T, encoding::optional>) {
      write_as<bool>(value.has_value());
      if (value) write_as<typename T::value_type>(*std::forward<Value>(value));
    } else if constexpr (encoded_as<T, encoding::sequence>) {
      write_elements<T>(std::forward<Value>(value));
    } else if constexpr (encoded_as<T, encoding::members>) {
      write_members<T>(std::forward<Value>(value), member_indexes<T>{});
    } else {
      write_as<box_list::any_box*>(output().template box<T>(std::forward<Value>(value)));
    }
  }

 private:
  friend Output;
  encoder() = default;

  Output& output() noexcept { return static_cast<Output&>(*this); }

  STAGEFUSE_INLINE void write_length(std::size_t length) {
    write_as<std::uint8_t>(static_cast<std::uint8_t>(std::min<std::size_t>(length, long_length)));
    if (length >= long_length) [[unlikely]]
      write_as<std::size_t>(length);
  }

  template <class T, class Value, std::size_t... I>
  STAGEFUSE_INLINE void write_members([[maybe_unused]] Value&& value, std::index_sequence<I...>) {
    if constexpr (sizeof...(I) == 0) write_as<bool>(false);  // no record may be empty
    // NOLINTNEXTLINE(bugprone-use-after-move): each member is forwarded once
    (write_as<member_t<I, T>>(detail::member<I>(std::forward<Value>(value))), ...);
  }

  template <class T, class Value>
  void write_elements(Value&& range) {
    const auto last = detail::end_of(range);
    write_length(static_cast<std::size_t>(std::ranges::distance(range)));
    if constexpr (flat_vector<T>) {
      output().write_bytes(range.data(), range.size() * sizeof(typename T::value_type));
    } else {
      for (auto position = detail::begin_of(range); position != last; ++position) {
        write_as<typename T::value_type>(detail::element_at<Value>(position));
      }
    }
  }
};

class byte_counter : public encoder<byte_counter> {
 public:
  byte_counter() = default;

  void write_bytes(const void*, std::size_t size) noexcept { size_ += size; }
  template <class T>
  box_list::any_box* box(auto&&) const noexcept {
    return nullptr;
  }
  std::size_t size() const noexcept { return size_; }

 private:
  std::size_t size_ = 0;
};

template <class T, class Value>
STAGEFUSE_INLINE std::size_t encoded_size(const Value& value) {
  byte_counter counter;
  counter.write_as<T>(value);
  return counter.size();
}

/// A record of no bytes could not be found again.
[[noreturn]] inline void fail_empty_encoding() {
  fail({"a serializer wrote no bytes for a record; it must write at least one"});
}

/// Writes into space that was measured with `encoded_size`.
class byte_writer : public encoder<byte_writer> {
 public:
  byte_writer(std::byte* at, box_list& boxes) noexcept : at_(at), boxes_(&boxes) {}

  STAGEFUSE_INLINE void write_bytes(const void* data, std::size_t size) noexcept {
    if (size != 0) std::memcpy(at_, data, size);
    at_ += size;
  }
  template <class T, class Value>
  box_list::any_box* box(Value&& value) {
    return boxes_->add<T>(std::forward<Value>(value));
  }

  /// Takes back the last bytes written.
  void rewind(std::size_t size) noexcept { at_ -= size; }

 private:
  std::byte* at_;
  box_list* boxes_;
};

}  // namespace detail

/// Reads back, in the same order, what a `serializer` wrote.
class byte_reader {
 public:
  explicit byte_reader(const std::byte* at) noexcept : at_(at) {}

  const std::byte* position() const noexcept { return at_; }

  /// Steps over `size` bytes and returns where they start. They stay valid until the record is read.
  const std::byte* read_bytes(std::size_t size) noexcept { return std::exchange(at_, at_ + size); }

  /// Reads a T. A `string_view`, also inside a pair or tuple, reads a string without copying it.
  template <class T>
  STAGEFUSE_INLINE T read() {
    using detail::encoded_as;
    using detail::encoding;
    if constexpr (encoded_as<T, encoding::custom>) {
      return serializer<T>::read(*this);
    } else if constexpr (detail::one_of<T, std::string, std::string_view>) {
      const std::size_t length = read_length();
      return T(static_cast<const char*>(static_cast<const void*>(read_bytes(length))), length);
    } else if constexpr (encoded_as<T, encoding::flat>) {
      return detail::load<T>(read_bytes(sizeof(T)));
    } else if constexpr (encoded_as<T, encoding::optional>) {
      return read<bool>() ? T(std::in_place, read<typename T::value_type>()) : T();
    } else if constexpr (encoded_as<T, encoding::sequence>) {
      return read_elements<T>();
    } else if constexpr (encoded_as<T, encoding::members>) {
      return read_members<T>(detail::member_indexes<T>{});
    } else {
      return static_cast<detail::box_list::box<T>*>(read<detail::box_list::any_box*>())->take();
    }
  }

  /// Steps over a T without building it.
  template <class T>
  STAGEFUSE_INLINE void skip() {
    using detail::encoded_as;
    using detail::encoding;
    if constexpr (encoded_as<T, encoding::custom> || encoded_as<T, encoding::flat>) {
      read<T>();
    } else if constexpr (encoded_as<T, encoding::text>) {
      read<std::string_view>();
    } else if constexpr (encoded_as<T, encoding::optional>) {
      if (read<bool>()) skip<typename T::value_type>();
    } else if constexpr (encoded_as<T, encoding::sequence>) {
      skip_elements<typename T::value_type>();
    } else if constexpr (encoded_as<T, encoding::members>) {
      skip_members<T>(detail::member_indexes<T>{});
    } else {
      read<detail::box_list::any_box*>();
    }
  }

 private:
  STAGEFUSE_INLINE std::size_t read_length() noexcept {
    const auto length = detail::load<std::uint8_t>(read_bytes(1));
    return length == detail::long_length ? detail::load<std::size_t>(read_bytes(sizeof(std::size_t)))
                                         : length;
  }

  // Braces read the members left to right.
  template <class T, std::size_t... I>
  STAGEFUSE_INLINE T read_members(std::index_sequence<I...>) {
    if constexpr (sizeof...(I) == 0) read<bool>();
    return T{read<detail::member_t<I, T>>()...};
  }

  template <class T, std::size_t... I>
  STAGEFUSE_INLINE void skip_members(std::index_sequence<I...>) {
    if constexpr (sizeof...(I) == 0) read<bool>();
    (skip<detail::member_t<I, T>>(), ...);
  }

  template <class T>
  T read_elements() {
    using element = typename T::value_type;
    [[maybe_unused]] const std::size_t size = read_length();
    if constexpr (detail::is_std_array<T>) {
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return T{((void)I, read<element>())...};
      }(std::make_index_sequence<std::tuple_size_v<T>>{});
    } else if constexpr (detail::flat_vector<T>) {
      T result(size);
      if (size != 0) std::memcpy(result.data(), read_bytes(size * sizeof(element)), size * sizeof(element));
      return result;
    } else {
      T result;
      result.reserve(size);
      for (std::size_t i = 0; i < size; ++i) result.push_back(read<element>());
      return result;
    }
  }

  template <class Element>
  void skip_elements() {
    for (std::size_t left = read_length(); left > 0; --left) skip<Element>();
  }

  const std::byte* at_;
};

}  // namespace stagefuse
