#pragma once

#include <string_view>

#include <stagefuse/text/scanner.hpp>
#include <stagefuse/text/text_range.hpp>

namespace stagefuse {
namespace detail {

class token_cutter {
 public:
  using pattern = no_pattern;

  token_cutter() = default;
  STAGEFUSE_INLINE token_cutter(std::string_view text, pattern) noexcept : edges_(text, {}) {}

  STAGEFUSE_INLINE bool next(std::string_view& token) noexcept {
    const char* start = edges_.next();
    if (start == edges_.end()) return false;
    token = text_between(start, edges_.next());
    return true;
  }

 private:
  /// Marks where white space turns into a token or back, so the marks alternate between starts and ends.
  struct token_edges {
    STAGEFUSE_INLINE std::uint64_t operator()(const char* text, std::size_t size) noexcept {
      std::uint64_t blank = matching_bytes(
          text, size, [](byte_vector bytes) { return bytes.equals(' ') | bytes.between('\t', '\r'); });
      blank |= ~low_bits(size);
      const std::uint64_t edges = blank ^ (blank << 1 | blank_before);
      blank_before = blank >> 63;
      return edges;
    }

    std::uint64_t blank_before = 1;
  };

  scanner<token_edges> edges_;
};

struct tokens_function {
  template <text_like Text>
  [[nodiscard]] auto operator()(Text&& text) const {
    return text_range<token_cutter, held_text_t<Text>>(std::forward<Text>(text));
  }
};

}  // namespace detail

/// `tokens(text)`: a range of `string_view`, one for each run of bytes between ASCII white space.
inline constexpr detail::tokens_function tokens;

}  // namespace stagefuse
