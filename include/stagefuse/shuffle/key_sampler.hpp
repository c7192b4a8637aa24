#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/footprint.hpp>
#include <stagefuse/core/random.hpp>
#include <stagefuse/shuffle/key_ranges.hpp>

namespace stagefuse::detail {

/// An even sample, by position, of keys whose number is not known. When it has too many, or they take too
/// much memory, it drops every other one and picks half as often.
template <class K>
class key_sampler {
 public:
  key_sampler(std::size_t wanted, std::int64_t seed) noexcept : wanted_(wanted), random_(0, seed) {}

  /// For up to `bounds` bounds between even ranges.
  static key_sampler for_bounds(std::size_t bounds) noexcept { return {8 * (bounds + 1), 0}; }

  /// Passes over one key that stands for `weight` records. `make()` gives it as a K, if it is picked.
  template <class Make>
  STAGEFUSE_INLINE void offer(Make make, std::int64_t weight = 1) {
    for (until_pick_ -= weight; until_pick_ <= 0;) pick(make());
  }

  std::span<const K> picks() const noexcept { return picks_.span(); }

  /// The records that each pick stands for.
  std::int64_t stride() const noexcept { return stride_; }

  /// Ranges that cut the sampled records evenly, at up to `wanted` bounds.
  template <class Order>
  key_ranges<K, Order> ranges(std::size_t wanted, Order& order) && {
    buffer<const K*> sorted;
    for (const K& each : picks_) sorted.emplace_back(&each);
    std::stable_sort(sorted.begin(), sorted.end(),
                     [&](const K* a, const K* b) -> bool { return order(*a, *b); });
    buffer<K> bounds;
    for (std::size_t i = 1; i <= wanted && !sorted.empty(); ++i) {
      const K& bound = *sorted[i * sorted.size() / (wanted + 1)];
      if (bounds.empty() || order(std::as_const(bounds.back()), bound)) bounds.emplace_back(bound);
    }
    return key_ranges<K, Order>(std::move(bounds));
  }

 private:
  static constexpr std::size_t most_bytes = std::size_t{4} << 20;

  STAGEFUSE_NOINLINE void pick(K key) {
    bytes_ += sizeof(K) + detail::heap_bytes(picks_.emplace_back(std::move(key)));
    if (picks_.size() >= 2 * wanted_ || (bytes_ >= most_bytes && picks_.size() >= 6)) thin();
    // Uneven gaps, lest they fall in step with the data.
    until_pick_ += 1 + static_cast<std::int64_t>(random_.below(2 * static_cast<std::uint64_t>(stride_) - 1));
  }

  void thin() {
    buffer<K> kept;
    bytes_ = 0;
    for (std::size_t i = 0; i + 1 < picks_.size(); i += 2) {
      bytes_ += sizeof(K) + detail::heap_bytes(kept.emplace_back(std::move(picks_[i + random_.below(2)])));
    }
    picks_ = std::move(kept);
    stride_ *= 2;
  }

  std::size_t wanted_;
  random_numbers random_;
  buffer<K> picks_;
  std::size_t bytes_ = 0;
  std::int64_t stride_ = 1;
  std::int64_t until_pick_ = 1;
};

}  // namespace stagefuse::detail
