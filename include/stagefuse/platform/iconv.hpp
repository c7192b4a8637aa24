#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include <stagefuse/platform/file.hpp>

#if STAGEFUSE_POSIX
#include <iconv.h>
#endif

namespace stagefuse::detail {

#if STAGEFUSE_POSIX

/// The system's conversion from one encoding to UTF-8.
class utf8_converter {
 public:
  utf8_converter(const std::string& from, std::error_code& failure)
      : state_(::iconv_open("UTF-8", from.c_str())) {
    if (!is_open()) failure = last_system_error();
  }
  utf8_converter(const utf8_converter&) = delete;
  utf8_converter& operator=(const utf8_converter&) = delete;
  ~utf8_converter() {
    if (is_open()) ::iconv_close(state_);
  }

  /// Takes what it used off the front of both, and says why it stopped short, if it did. With no input, it
  /// gives out any letter that it held back in case an accent followed.
  std::errc convert(std::string_view& input, std::span<char>& room) noexcept {
    auto* from = std::bit_cast<char*>(input.data());  // not written to, though not declared const
    char* to = room.data();
    std::size_t unread = input.size();
    std::size_t unused = room.size();
    const std::size_t status = ::iconv(state_, input.empty() ? nullptr : &from, &unread, &to, &unused);
    input.remove_prefix(input.size() - unread);
    room = room.last(unused);
    return status == static_cast<std::size_t>(-1) ? static_cast<std::errc>(errno) : std::errc();
  }

 private:
  bool is_open() const noexcept { return std::bit_cast<std::intptr_t>(state_) != -1; }

  iconv_t state_;
};

#else

class utf8_converter {
 public:
  utf8_converter(const std::string&, std::error_code& failure) {
    failure = make_error_code(std::errc::not_supported);
  }

  static std::errc convert(std::string_view&, std::span<char>&) noexcept { return std::errc::not_supported; }
};

#endif

}  // namespace stagefuse::detail
