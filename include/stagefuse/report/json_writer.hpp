#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include <stagefuse/report/escape.hpp>

namespace stagefuse::detail {

/// Appends JSON to a string, on one line, and safe inside a <script> element. A null key makes an array's
/// element.
class json_writer {
 public:
  explicit json_writer(std::string& out) noexcept : out_(&out) {}

  /// `bracket` is '{' or '['.
  STAGEFUSE_COLD void open(const char* key, char bracket) {
    begin_value(key);
    *out_ += bracket;
    first_ = true;
  }

  STAGEFUSE_COLD void close(char bracket) {
    *out_ += bracket;
    first_ = false;
  }

  STAGEFUSE_COLD void text(const char* key, std::string_view value) {
    begin_value(key);
    *out_ += '"';
    append_escaped(*out_, value, "\"\\<");
    *out_ += '"';
  }

  STAGEFUSE_COLD void integer(const char* key, std::int64_t value) { raw(key, std::to_string(value)); }

  /// With seven decimals, which resolve a tenth of a microsecond.
  STAGEFUSE_COLD void real(const char* key, double value, int decimals = 7) {
    std::array<char, 64> digits{};
    const char* end =
        std::to_chars(digits.data(), &digits.back(), value, std::chars_format::fixed, decimals).ptr;
    raw(key, {digits.data(), static_cast<std::size_t>(end - digits.data())});
  }

  void boolean(const char* key, bool value) { raw(key, value ? "true" : "false"); }

  /// `json` is JSON already.
  STAGEFUSE_COLD void raw(const char* key, std::string_view json) {
    begin_value(key);
    *out_ += json;
  }

 private:
  STAGEFUSE_COLD void begin_value(const char* key) {
    if (!first_) *out_ += ',';
    first_ = false;
    if (key != nullptr) out_->append("\"").append(key).append("\":");
  }

  std::string* out_;
  bool first_ = true;
};

}  // namespace stagefuse::detail
