#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/search.hpp>
#include <stagefuse/shuffle/digits.hpp>

namespace stagefuse::detail {

/// Cuts the key space at sorted, distinct bounds. Bucket 2i holds the keys between bounds i - 1 and i, and
/// bucket 2i + 1 those equal to bound i. A dominant key is sure to be a bound, so its bucket needs no
/// sorting.
template <class K, class Order>
class key_ranges {
 public:
  key_ranges() = default;

  explicit key_ranges(buffer<K> bounds) : bounds_(std::move(bounds)) {
    if constexpr (sorts_by_digits<K, Order>) {
      index_digits();
      if (!bounds_.empty()) index_cells();
    }
  }

  std::size_t buckets() const noexcept { return 2 * bounds_.size() + 1; }

  template <class Key>
  STAGEFUSE_INLINE std::size_t bucket_of(const Key& key, Order& order) const {
    std::size_t first = 0;
    std::size_t last = bounds_.size();
    if constexpr (sorts_by_digits<K, Order>) {
      for (std::size_t depth = 0; depth < depths_; ++depth) {
        const std::size_t row = depth * (bounds_.size() + 1);
        const std::uint64_t digit = detail::sort_digit<Order>(key, depth);
        if (depth == 0) {
          first = cells_[cell_of(digit)];
          last = first + window_;
        }
        first = lower_bound(digits_.data() + row, first, last, digit);
        const bool tied = (first < last) & (digits_[row + first] == digit);
        if (depth + 1 == detail::digit_count(key) || !tied) return 2 * first + (tied ? 1 : 0);
        last = tie_ends_[row + first];
      }
    }
    return compare_among(key, order, first, last);
  }

 private:
  static constexpr std::size_t most_depths = 8;

  STAGEFUSE_INLINE static std::size_t lower_bound(const std::uint64_t* digits, std::size_t first,
                                                  std::size_t last, std::uint64_t digit) noexcept {
    if (digits[first] == digits[last - 1]) return branchless(digits[first] < digit, last, first);
    return branchless_partition_point(first, last, [=](std::size_t at) { return digits[at] < digit; });
  }

  STAGEFUSE_INLINE std::size_t cell_of(std::uint64_t digit) const noexcept {
    return std::min((std::max(digit, digits_[0]) - digits_[0]) >> cell_shift_, cells_.size() - 1);
  }

  /// Cuts the span of the first digits into even cells, so that a search starts within a few bounds of its
  /// end.
  void index_cells() {
    const std::size_t size = bounds_.size();
    const std::uint64_t span = digits_[size - 1] - digits_[0];
    cell_shift_ = std::max(std::countl_zero(4 * size) - std::countl_zero(span), 0);
    cells_.assign((span >> cell_shift_) + 1, 0);
    for (std::size_t i = 0; i < size; ++i)
      window_ = std::max<std::size_t>(window_, ++cells_[cell_of(digits_[i])]);
    std::size_t before = 0;
    for (std::uint32_t& cell : cells_)
      before += std::exchange(cell, static_cast<std::uint32_t>(std::min(before, size - window_)));
  }

  template <class Key>
  std::size_t compare_among(const Key& key, Order& order, std::size_t first, std::size_t last) const {
    if (first == last) return 2 * first;
    first = branchless_partition_point(first, last,
                                       [&](std::size_t at) -> bool { return order(bounds_[at], key); });
    return 2 * first + (first != last && !order(key, bounds_[first]) ? 1 : 0);
  }

  /// One row for each depth: the bounds' digits there, and where each run that is tied so far ends.
  void index_digits() {
    const std::size_t width = bounds_.size() + 1;
    for (const K& bound : bounds_)
      depths_ = std::max(depths_, std::min(detail::digit_count(bound), most_depths));
    digits_.assign(depths_ * width, 0);
    tie_ends_.assign(depths_ * width, 0);
    for (std::size_t depth = 0; depth < depths_; ++depth) {
      for (std::size_t i = bounds_.size(); i-- > 0;) {
        const std::size_t at = depth * width + i;
        if (depth < detail::digit_count(bounds_[i]))
          digits_[at] = detail::sort_digit<Order>(bounds_[i], depth);
        const std::size_t end_so_far = depth == 0 ? bounds_.size() : tie_ends_[at - width];
        tie_ends_[at] = i + 1 < end_so_far && digits_[at] == digits_[at + 1] ? tie_ends_[at + 1] : i + 1;
      }
    }
  }

  buffer<K> bounds_;
  std::size_t depths_ = 0;
  buffer<std::uint64_t> digits_;
  buffer<std::size_t> tie_ends_;
  buffer<std::uint32_t> cells_;  // each the start of a window that has all of that cell's bounds
  int cell_shift_ = 0;
  std::size_t window_ = 0;
};

}  // namespace stagefuse::detail
