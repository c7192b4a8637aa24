#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse {

namespace detail {

/// A word or a number in a message.
class message_part {
 public:
  message_part(std::string_view text) noexcept : text_(text) {}
  message_part(const std::string& text) noexcept : text_(text) {}
  message_part(const char* text) noexcept : text_(text) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  STAGEFUSE_COLD message_part(Number number) noexcept {
    const char* const end = std::to_chars(digits_.data(), digits_.data() + digits_.size(), +number).ptr;
    size_ = static_cast<std::size_t>(end - digits_.data());
  }

  std::string_view text() const noexcept {
    return size_ != 0 ? std::string_view(digits_.data(), size_) : text_;
  }

 private:
  std::string_view text_;
  std::array<char, 32> digits_;
  std::size_t size_ = 0;
};

STAGEFUSE_COLD inline std::string message(std::initializer_list<message_part> parts) {
  std::string text;
  for (const message_part& part : parts) text += part.text();
  return text;
}

/// Users' text for a message: in quotes, cut to `limit` bytes, with control bytes spelled out.
STAGEFUSE_COLD inline std::string quote(std::string_view text, std::size_t limit = std::string_view::npos) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string result = "\"";
  for (const char letter : text.substr(0, limit)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte == 0x7f) {
      result += {'\\', 'x', hex[byte >> 4], hex[byte & 15]};
    } else {
      result += letter;
    }
  }
  return result += text.size() > limit ? "\"..." : "\"";
}

}  // namespace detail

/// The base of everything that stagefuse throws. Exceptions from users' functions pass through unchanged.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A path that is missing, or a file that cannot be read or written.
class io_error : public error {
 public:
  using error::error;
};

/// Text that is not what it was read as. If the text came from a file, the message says where.
class parse_error : public error {
 public:
  using error::error;
  parse_error(const std::string& what, std::string_view culprit) : error(what), culprit_(culprit.data()) {}

  /// The offset of the offending text within `text`, or npos if it lies elsewhere.
  std::size_t offset_in(std::string_view text) const noexcept {
    const std::less_equal not_after;
    const bool inside = culprit_ != nullptr && not_after(text.data(), culprit_) &&
                        not_after(culprit_, text.data() + text.size());
    return inside ? static_cast<std::size_t>(culprit_ - text.data()) : std::string_view::npos;
  }

 private:
  const char* culprit_ = nullptr;  // compared, never read: the text may be gone
};

/// A job that cannot run within the memory it may use.
class memory_error : public error {
 public:
  using error::error;
};

/// A job that was stopped by `context::cancel` or by the context's stop token.
class cancelled : public error {
 public:
  cancelled() : error("the job was cancelled") {}
};

namespace detail {

template <class Error = error>
[[noreturn]] STAGEFUSE_COLD void fail(std::initializer_list<message_part> parts) {
  throw Error(message(parts));
}

}  // namespace detail
}  // namespace stagefuse
