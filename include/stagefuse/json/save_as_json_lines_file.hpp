#pragma once

#include <filesystem>
#include <string_view>

#include <stagefuse/actions/save.hpp>
#include <stagefuse/json/encoder.hpp>

namespace stagefuse {
namespace detail {

struct json_lines_format {
  static constexpr std::string_view extension = ".json";

  static void begin(output&) noexcept {}
  static void end(output&) noexcept {}

  static void record(output& out, const named_struct auto& record) {
    json_encoder(out).write(record);
    out.write('\n');
  }
};

}  // namespace detail

/// An action that writes each record, a Hana struct, as one line of JSON, which `jsonLinesFile` reads back
/// equal. NaN and the infinities become the strings "NaN", "Infinity" and "-Infinity", as in Spark. Text that
/// is not UTF-8 is an error.
inline auto saveAsJsonLinesFile(std::filesystem::path dir, save_options options = {}) {
  return detail::step{[dir = std::move(dir), options = std::move(options)]<class P>(const P& input) {
    STAGEFUSE_NEEDS("saveAsJsonLinesFile", accepted<P>)
    STAGEFUSE_REQUIRE("saveAsJsonLinesFile", "needs Hana structs whose members are " STAGEFUSE_NESTED_MEMBERS,
                      detail::nested_record<detail::record_t<P>>)
    {
      detail::save("saveAsJsonLinesFile", input, dir, options, detail::json_lines_format{});
    }
  }};
}

}  // namespace stagefuse
