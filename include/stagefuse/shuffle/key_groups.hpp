#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/shuffle/key_table.hpp>
#include <stagefuse/shuffle/page_store.hpp>

namespace stagefuse::detail {

/// Where encoded values lie, each of which a `byte_reader` can start at.
using value_positions = std::span<const std::byte* const>;

/// The values of one side of a bucket, listed by group and in input order. They stay encoded, in their pages.
class value_lists {
 public:
  void clear() noexcept {
    groups_.clear();
    arrivals_.clear();
  }

  STAGEFUSE_INLINE void add(std::uint32_t group, const std::byte* value) {
    groups_.emplace_back(group);
    arrivals_.emplace_back(value);
  }

  /// Call after the last `add`. A counting sort by group.
  STAGEFUSE_NOINLINE void arrange(std::size_t groups) {
    if (arrivals_.size() > std::numeric_limits<std::uint32_t>::max()) {
      fail<memory_error>({"cannot group ", arrivals_.size(), " values at once; use more partitions"});
    }
    starts_.assign(groups + 2, 0);
    for (const std::uint32_t group : groups_) ++starts_[std::size_t{group} + 2];
    for (std::size_t i = 1; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    arranged_.resize(arrivals_.size());
    for (std::size_t i = 0; i < arrivals_.size(); ++i)
      arranged_[starts_[std::size_t{groups_[i]} + 1]++] = arrivals_[i];
  }

  STAGEFUSE_INLINE value_positions of(std::size_t group) const noexcept {
    return {arranged_.data() + starts_[group], arranged_.data() + starts_[group + 1]};
  }

 private:
  buffer<std::uint32_t> groups_;
  buffer<const std::byte*> arrivals_;
  buffer<std::uint32_t> starts_;
  buffer<const std::byte*> arranged_;
};

/// One bucket's records from each of several sides, with values of types Vs, grouped by key. Groups are
/// numbered as their keys first appear.
template <class K, class... Vs>
class key_groups {
  using form = key_form<K>;

 public:
  static constexpr std::size_t none = ~std::size_t{0};

  explicit key_groups(memory_pool& pool) : keys_(pool) {}

  void load(std::span<const bucket> sides, task& work) {
    keys_.clear();
    std::size_t side = 0;
    ((read_side<Vs>(sides[side], lists_[side], work), ++side), ...);
    for (value_lists& lists : lists_) lists.arrange(size());
  }

  std::size_t size() const noexcept { return keys_.size(); }
  const typename form::stored& key(std::size_t group) const noexcept { return keys_.entries()[group].key; }
  value_positions values(std::size_t group, std::size_t side = 0) const noexcept {
    return lists_[side].of(group);
  }

  template <class Probe>
  STAGEFUSE_INLINE std::size_t find(const Probe& probe) const {
    const auto* found = keys_.find(probe, form::hash(probe));
    return found != nullptr ? keys_.number_of(found) : none;
  }

 private:
  template <class V>
  void read_side(const bucket& side, value_lists& lists, task& work) {
    lists.clear();
    bucket_reader(side, work).read_all([&](byte_reader& in) {
      const auto probe = form::read(in);
      lists.add(keys_.add(probe, form::hash(probe)), in.position());
      in.skip<V>();
    });
  }

  key_table<K, no_value> keys_;
  std::array<value_lists, sizeof...(Vs)> lists_;
};

template <class V>
STAGEFUSE_INLINE V value_at(const std::byte* position) {
  return byte_reader(position).read<V>();
}

}  // namespace stagefuse::detail
