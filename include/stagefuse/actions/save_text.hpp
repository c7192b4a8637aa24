#pragma once

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string_view>
#include <tuple>
#include <utility>

#include <stagefuse/actions/save.hpp>
#include <stagefuse/text/write_value.hpp>

namespace stagefuse {
namespace detail {

struct line_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (textual<T> || plain_value<T>)
      return verdict::yes;
    else
      return tuple_shaped<T> ? verdict::ask_parts : verdict::no;
  }
};

template <class R>
concept fits_a_line = holds_throughout<line_rule, std::remove_cvref_t<R>>();

struct text_format {
  static constexpr std::string_view extension{};

  static void begin(output&) noexcept {}
  static void end(output&) noexcept {}

  template <class T>
  static STAGEFUSE_INLINE void record(output& out, const T& value) {
    write(out, value);
    out.write('\n');
  }

  template <class T>
  static STAGEFUSE_INLINE void write(output& out, const T& value) {
    if constexpr (textual<T>) {
      out.write(detail::as_text(value));
    } else if constexpr (plain_value<T>) {
      out.advance_to(detail::write_value(out.room_for(longest_value_text), value));
    } else {
      out.write('(');
      [&]<std::size_t... I>(std::index_sequence<I...>) {
        ((out.write(I == 0 ? "" : ","), write(out, std::get<I>(value))), ...);
      }(member_indexes<T>{});
      out.write(')');
    }
  }
};

/// A reader such as a pager may stall for ever, and the tasks that run ahead should not fill the memory
/// meanwhile.
inline constexpr std::int64_t most_unprinted_bytes = 16 << 20;

/// Through std::cout, so that it keeps its place among what the program prints itself.
STAGEFUSE_NOINLINE inline void print(std::string_view bytes) {
  errno = 0;
  if (std::cout.write(bytes.data(), std::ssize(bytes)).flush()) return;
  fail<io_error>({"cannot write to standard output: ",
                  errno != 0 ? last_system_error().message() : "std::cout has failed"});
}

struct make_save_to_standard_output {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_REQUIRE(
          "saveToStandardOutput",
          "the record must be text, a number, a time, or a pair or tuple of them; first map it to a "
          "std::string",
          fits_a_line<reference_t<P>>)
      detail::perform("saveToStandardOutput", input, [&](action& run) {
        detail::with_stream_content(
            input, text_format{}, flushing::promptly, [&](const stream_content& content) {
              write_in_order(
                  run, content, [](std::string_view bytes) { detail::print(bytes); }, most_unprinted_bytes);
            });
      });
    }};
  }
};

}  // namespace detail

/// Action. Writes each record as a line, into a folder with a part for each partition, which appears whole or
/// not at all. Text is written as it is, and a pair or tuple as `(a,1)`.
inline auto saveAsTextFile(std::filesystem::path folder, save_options settings = {}) {
  return detail::step{[folder = std::move(folder), settings = std::move(settings)]<class P>(const P& input) {
    STAGEFUSE_REQUIRE(
        "saveAsTextFile",
        "the record must be text, a number, a time, or a pair or tuple of them; first map it to a "
        "std::string, or use saveAsCsvFile",
        detail::fits_a_line<detail::reference_t<P>>)
    detail::save("saveAsTextFile", input, folder, settings, detail::text_format{});
  }};
}

/// Action. Prints the lines that `saveAsTextFile` would write, in order, as they are computed.
inline constexpr detail::bare<detail::make_save_to_standard_output> saveToStandardOutput;

}  // namespace stagefuse
