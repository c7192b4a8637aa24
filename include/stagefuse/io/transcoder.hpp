#pragma once

#include <cstdint>
#include <string>
#include <system_error>
#include <utility>

#include <stagefuse/core/error.hpp>
#include <stagefuse/io/codec.hpp>
#include <stagefuse/platform/iconv.hpp>

namespace stagefuse::detail {

/// Turns text of a named encoding into UTF-8. Nothing is guessed, and nothing replaced.
class transcoder final : public codec {
 public:
  transcoder(std::string from, std::string path)
      : from_(std::move(from)), path_(std::move(path)), converter_(from_, failure_) {
    if (!failure_) return;
    fail<io_error>({"cannot read ", quote(path_), " as ", quote(from_), ": ",
                    failure_ == std::errc::invalid_argument ? "no such encoding; iconv -l lists them"
                                                            : failure_.message()});
  }

  bool convert(std::string_view& input, std::span<char>& room, bool is_last) override {
    if (input.empty() && !is_last) return true;
    const std::size_t given = input.size();
    const std::errc status = converter_.convert(input, room);
    offset_ += static_cast<std::int64_t>(given - input.size());
    const bool ends_mid_character = is_last && status == std::errc::invalid_argument;
    if (status == std::errc::illegal_byte_sequence || ends_mid_character) {
      fail<parse_error>({"the bytes at offset ", offset_, " of ", quote(path_), " are not valid ", from_});
    }
    return status == std::errc();
  }

 private:
  std::string from_;
  std::string path_;
  std::error_code failure_;
  utf8_converter converter_;
  std::int64_t offset_ = 0;
};

}  // namespace stagefuse::detail
