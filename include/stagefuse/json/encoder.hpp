#pragma once

// Writes values as JSON that reads back equal.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include <simdjson.h>

#include <stagefuse/io/nested_record.hpp>
#include <stagefuse/io/output.hpp>
#include <stagefuse/text/scanner.hpp>

namespace stagefuse::detail {

class json_encoder {
 public:
  explicit json_encoder(output& out) noexcept : out_(&out) {}

  void write(bool value) { out_->write(value ? "true" : "false"); }

  template <stored_text T>
  void write(const T& text) {
    write_string(text);
  }

  template <stored_number T>
  void write(T value) {
    if constexpr (std::floating_point<T>) {
      if (!is_finite(value))
        return write_string(is_nan(value) ? "NaN" : std::signbit(value) ? "-Infinity" : "Infinity");
    }
    constexpr std::size_t longest = 32;
    char* const start = out_->room_for(longest);
    char* end = std::to_chars(start, start + longest, value).ptr;
    if constexpr (std::same_as<T, float>) {
      // Readers round to a double first. Very rarely, as for 7.038531e-26, that leads to the wrong float.
      if (static_cast<float>(parse<double>(text_between(start, end))) != value) return write(double{value});
    }
    if constexpr (std::floating_point<T>) {
      // As an integer, -0 would lose its sign, and a large number would be refused.
      if (text_between(start, end).find_first_of(".e") == std::string_view::npos)
        end = std::copy_n(".0", 2, end);
    }
    out_->advance_to(end);
  }

  template <stored_enum T>
  void write(T value) {
    write(static_cast<std::underlying_type_t<T>>(value));
  }

  template <time_like T>
  void write(const T& time) {
    out_->write('"');
    out_->advance_to(write_time(out_->room_for(longest_time_text), time));
    out_->write('"');
  }

  template <class T>
  void write(const std::optional<T>& value) {
    value ? write(*value) : out_->write("null");
  }

  template <sequence_shaped T>
  void write(const T& items) {
    out_->write('[');
    bool is_first = true;
    for (const typename T::value_type& item : items) {
      if (!std::exchange(is_first, false)) out_->write(',');
      write(item);
    }
    out_->write(']');
  }

  template <named_struct T>
  void write(const T& record) {
    for_each_named(record, [&](auto index, const auto& member) {
      static constexpr std::string_view name = member_names<T>()[decltype(index)::value];
      out_->write(index == 0 ? '{' : ',');
      write_string(name);
      out_->write(':');
      write(member);
    });
    out_->write('}');
  }

 private:
  struct special_bytes {
    STAGEFUSE_INLINE std::uint64_t operator()(const char* text, std::size_t size) const noexcept {
      return matching_bytes(text, size, [](byte_vector bytes) {
        return bytes.equals('"') | bytes.equals('\\') | bytes.between(0, 0x1f) |
               bytes.between('\x80', '\xff');
      });
    }
  };

  STAGEFUSE_NOINLINE void write_string(std::string_view text) {
    out_->write('"');
    scanner<special_bytes> specials(text, {});
    const char* unwritten = text.data();
    bool is_checked = false;
    for (const char* at = specials.next(); at != specials.end(); at = specials.next()) {
      if ((*at & 0x80) == 0) {
        out_->write(text_between(std::exchange(unwritten, at + 1), at));
        write_escape(*at);
      } else if (!std::exchange(is_checked, true) && !simdjson::validate_utf8(text.data(), text.size())) {
        fail({"saveAsJsonLinesFile: ", quote(text, 200), " is not UTF-8, and JSON can hold no other text"});
      }
    }
    out_->write(text_between(unwritten, specials.end()));
    out_->write('"');
  }

  void write_escape(char byte) {
    constexpr std::string_view hex = "0123456789abcdef";
    const std::size_t known = std::string_view("\"\\\n\r\t").find(byte);
    out_->write('\\');
    if (known != std::string_view::npos) return out_->write("\"\\nrt"[known]);
    out_->write("u00");
    out_->write(hex[static_cast<std::size_t>(byte >> 4)]);
    out_->write(hex[static_cast<std::size_t>(byte & 15)]);
  }

  output* out_;
};

}  // namespace stagefuse::detail
