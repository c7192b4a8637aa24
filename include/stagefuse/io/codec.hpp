#pragma once

#include <span>
#include <string_view>

namespace stagefuse::detail {

/// Turns bytes into other bytes, a stretch at a time: a compressor, a decompressor or a transcoder.
class codec {
 public:
  codec() = default;
  codec(const codec&) = delete;
  codec& operator=(const codec&) = delete;
  virtual ~codec() = default;

  /// Converts what it can, taking what it used off the front of `input` and of `room`. `is_last` says that no
  /// input follows. Returns whether what it has given out so far is complete. Throws on bad input.
  virtual bool convert(std::string_view& input, std::span<char>& room, bool is_last) = 0;
};

}  // namespace stagefuse::detail
