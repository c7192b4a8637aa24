#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/shuffle/digits.hpp>
#include <stagefuse/shuffle/key.hpp>
#include <stagefuse/shuffle/radix_sort.hpp>

namespace stagefuse::detail {

/// A key as a sort reads it: our own order takes views, and a user's comparator expects a K.
template <class K, class Order>
using sort_key_t = std::conditional_t<is_natural<Order>, key_view_t<K>, K>;

/// Sorts encoded records, stably, by the K that each begins with. Only their addresses move.
template <class K, class Order>
class record_sorter {
  using key = sort_key_t<K, Order>;

 public:
  explicit record_sorter(const Order& order) : order_(order) {}

  void clear() noexcept {
    items_.clear();
    keys_.clear();
  }

  /// Notes the record that `in` is at, and reads past its key.
  STAGEFUSE_INLINE void add(byte_reader& in) {
    const std::byte* const record = in.position();
    if constexpr (sorts_by_digits<K, Order>) {
      items_.emplace_back(sort_item{detail::sort_digit<Order>(in.read<key>(), 0), record});
    } else {
      items_.emplace_back(sort_item{keys_.size(), record});
      keys_.emplace_back(in.read<key>());
    }
  }

  std::span<const sort_item> sorted() {
    if constexpr (sorts_by_digits<K, Order>) {
      sort_by_digits();
    } else {
      std::stable_sort(items_.begin(), items_.end(), [this](const sort_item& a, const sort_item& b) -> bool {
        return order_(std::as_const(keys_[a.digit]), std::as_const(keys_[b.digit]));
      });
    }
    return items_.span();
  }

 private:
  /// Items whose keys agree before the digit `depth`, which they hold.
  struct tie {
    std::span<sort_item> items;
    std::size_t depth;
  };

  static key key_of(const sort_item& item) { return byte_reader(item.record).read<key>(); }

  void sort_by_digits() {
    ties_.clear();
    ties_.emplace_back(tie{items_.span(), 0});
    while (!ties_.empty()) {
      const tie current = ties_.pop_back();
      radix_.sort(current.items);
      if constexpr (!word_shaped<K>) deepen_ties(current);
    }
  }

  void deepen_ties(const tie& sorted_tie) {
    const std::size_t depth = sorted_tie.depth + 1;
    for (std::span<sort_item> rest = sorted_tie.items; !rest.empty();) {
      std::size_t equal = 1;
      while (equal < rest.size() && rest[equal].digit == rest[0].digit) ++equal;
      if (equal > 1 && depth < detail::digit_count(key_of(rest[0]))) {
        for (sort_item& item : rest.first(equal)) item.digit = detail::sort_digit<Order>(key_of(item), depth);
        ties_.emplace_back(tie{rest.first(equal), depth});
      }
      rest = rest.subspan(equal);
    }
  }

  Order order_;
  buffer<sort_item> items_;
  buffer<key> keys_;  // for a comparison sort, in which an item's digit is its key's index here
  buffer<tie> ties_;
  radix_sorter radix_;
};

}  // namespace stagefuse::detail
