#pragma once

// Names, paths and messages may hold any bytes. These functions keep them text wherever they are shown.

#include <cstddef>
#include <string>
#include <string_view>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse::detail {

inline constexpr char32_t replacement_character = 0xfffd;

struct character {
  char32_t code;
  std::size_t bytes;
};

/// Decodes the start of `text`, which is not empty. A byte that begins no valid UTF-8 is a replacement
/// character.
inline character first_character(std::string_view text) noexcept {
  constexpr character invalid{replacement_character, 1};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < bytes) return invalid;
  char32_t code = lead & (0x7fU >> bytes);
  for (std::size_t i = 1; i < bytes; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xc0) != 0x80) return invalid;
    code = code << 6 | (next & 0x3fU);
  }
  const bool overlong = (bytes == 3 && code < 0x800) || (bytes == 4 && code < 0x10000);
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return overlong || surrogate || code > 0x10ffff ? invalid : character{code, bytes};
}

/// Control characters, line separators, and those that turn the direction of writing.
inline bool acts_on_display(char32_t code) noexcept {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// Appends `text` as valid UTF-8. Whatever acts on a display, and each of `reserved`, is spelled as \uXXXX.
STAGEFUSE_COLD inline void append_escaped(std::string& out, std::string_view text,
                                          std::string_view reserved = {}) {
  constexpr std::string_view hex = "0123456789abcdef";
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (acts_on_display(code) || code == replacement_character ||
        reserved.find(text[0]) != std::string_view::npos) {
      out += "\\u";
      for (int shift = 12; shift >= 0; shift -= 4) out += hex[(code >> shift) & 15];
    } else {
      out.append(text.data(), bytes);
    }
    text.remove_prefix(bytes);
  }
}

}  // namespace stagefuse::detail
