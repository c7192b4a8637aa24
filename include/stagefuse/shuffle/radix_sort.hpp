#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <stagefuse/core/buffer.hpp>

namespace stagefuse::detail {

struct sort_item {
  std::uint64_t digit;
  const std::byte* record;
};

/// A stable sort of items by digit. It spreads them over about as many bins as there are items, within the
/// range that their digits really span; does the same to any crowded bin; and lets insertion finish.
class radix_sorter {
 public:
  STAGEFUSE_NOINLINE void sort(std::span<sort_item> items) {
    crowded_.clear();
    if (items.size() > few) crowded_.emplace_back(items);
    while (!crowded_.empty()) spread(crowded_.pop_back());
    insertion_sort(items);
  }

 private:
  static constexpr std::size_t few = 16;
  static constexpr int most_bits = 16;

  static void insertion_sort(std::span<sort_item> items) noexcept {
    for (std::size_t i = 1; i < items.size(); ++i) {
      const sort_item item = items[i];
      std::size_t at = i;
      for (; at > 0 && items[at - 1].digit > item.digit; --at) items[at] = items[at - 1];
      items[at] = item;
    }
  }

  void spread(std::span<sort_item> items) {
    std::uint64_t lowest = ~std::uint64_t{0};
    std::uint64_t highest = 0;
    for (const sort_item& item : items) {
      lowest = std::min(lowest, item.digit);
      highest = std::max(highest, item.digit);
    }
    if (lowest == highest) return;
    const int bits = std::min(64 - std::countl_zero(items.size()) + 1, most_bits);
    const int shift = std::max(64 - std::countl_zero(highest - lowest) - bits, 0);
    const auto bin_of = [=](const sort_item& item) { return (item.digit - lowest) >> shift; };

    starts_.assign(((highest - lowest) >> shift) + 1, 0);
    scratch_.resize(items.size());
    std::copy(items.begin(), items.end(), scratch_.begin());
    for (const sort_item& item : items) ++starts_[bin_of(item)];
    std::size_t start = 0;
    for (std::size_t& bin : starts_) {
      if (bin > few && shift != 0) crowded_.emplace_back(items.subspan(start, bin));
      start += std::exchange(bin, start);
    }
    for (const sort_item& item : scratch_) items[starts_[bin_of(item)]++] = item;
  }

  buffer<std::span<sort_item>> crowded_;
  buffer<std::size_t> starts_;
  buffer<sort_item> scratch_;
};

}  // namespace stagefuse::detail
