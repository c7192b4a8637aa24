#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include <stagefuse/core/own.hpp>
#include <stagefuse/core/range_traits.hpp>

namespace stagefuse::detail {

template <class T>
concept text_like = std::convertible_to<T, std::string_view>;

/// How a range holds its text: a temporary string is owned, and anything else is borrowed.
template <class Text>
using held_text_t =
    std::conditional_t<std::same_as<std::remove_const_t<Text>, std::string>, std::string, std::string_view>;

/// The pieces of a text, as views. A `Cutter` is made from the text and a `Cutter::pattern`, and its
/// `next(piece)` finds one piece or returns false.
template <class Cutter, class Text>
class text_range : public std::ranges::view_base {
 public:
  class iterator {
   public:
    using value_type = std::string_view;
    using difference_type = std::ptrdiff_t;
    using reference = std::string_view;
    using pointer = void;
    using iterator_category = std::forward_iterator_tag;

    iterator() = default;
    STAGEFUSE_INLINE explicit iterator(Cutter cutter) noexcept
        : cutter_(cutter), valid_(cutter_.next(piece_)) {}

    std::string_view operator*() const noexcept { return piece_; }
    STAGEFUSE_INLINE iterator& operator++() noexcept {
      valid_ = cutter_.next(piece_);
      return *this;
    }
    iterator operator++(int) noexcept {
      const iterator before = *this;
      ++*this;
      return before;
    }
    STAGEFUSE_INLINE bool operator==(const iterator& other) const noexcept {
      return valid_ == other.valid_ && (!valid_ || piece_.data() == other.piece_.data());
    }

   private:
    Cutter cutter_{};
    std::string_view piece_;
    bool valid_ = false;
  };

  text_range() = default;
  explicit text_range(Text text, typename Cutter::pattern pattern = {}) noexcept
      : text_(std::move(text)), pattern_(std::move(pattern)) {}

  STAGEFUSE_INLINE iterator begin() const noexcept { return iterator(Cutter(text_, pattern_)); }
  iterator end() const noexcept { return {}; }
  bool empty() const noexcept { return begin() == end(); }

 private:
  Text text_;
  [[no_unique_address]] typename Cutter::pattern pattern_{};
};

struct no_pattern {};

template <class Cutter, class Text>
struct owned<text_range<Cutter, Text>> {
  using type = std::vector<std::string>;
};

}  // namespace stagefuse::detail

template <class Cutter, class Text>
inline constexpr bool ranges::enable_view<stagefuse::detail::text_range<Cutter, Text>> = true;
