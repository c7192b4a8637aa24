#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/shuffle/bucket_reader.hpp>
#include <stagefuse/shuffle/key_table.hpp>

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
  STAGEFUSE_NOINLINE void arrange(std::size_t groups, const stop_signal& stop) {
    if (arrivals_.size() > std::numeric_limits<std::uint32_t>::max()) {
      fail<memory_error>({"cannot group ", arrivals_.size(), " values at once; use more partitions"});
    }
    starts_.assign(groups + 2, 0);
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      stop.poll_every_so_often(i);
      ++starts_[std::size_t{groups_[i]} + 2];
    }
    for (std::size_t i = 1; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    arranged_.resize(arrivals_.size());
    for (std::size_t i = 0; i < arrivals_.size(); ++i) {
      stop.poll_every_so_often(i);
      arranged_[starts_[std::size_t{groups_[i]} + 1]++] = arrivals_[i];
    }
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

/// Reads one group's values, from wherever `key_groups` has them.
template <class K, class V>
class value_reader {
 public:
  explicit value_reader(task& work) noexcept : records_(work) {}

  void open(value_positions positions) noexcept {
    positions_ = positions;
    records_.open({});
  }

  void open(const bucket& one_key) noexcept {
    positions_ = {};
    records_.open(one_key);
  }

  /// As `bucket_reader::read_while`, with a reader that stands at a value.
  template <class Take>
  STAGEFUSE_INLINE bool read_while(Take take) {
    while (!positions_.empty()) {
      byte_reader in(positions_.front());
      positions_ = positions_.subspan(1);
      if (!take(in)) return true;
    }
    return records_.read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      in.skip<K>();
      return take(in);
    });
  }

 private:
  value_positions positions_;
  bucket_reader records_;
};

/// One bucket's records from each of several sides, with values of types Vs, grouped by key. Groups are
/// numbered as their keys first appear. The values of a hot key that has a bucket to itself are left to be
/// streamed.
template <class K, class... Vs>
class key_groups {
  using form = key_form<K>;

 public:
  static constexpr std::size_t none = ~std::size_t{0};

  explicit key_groups(const task& work) : keys_(work) {}

  void load(std::span<const bucket> buckets, task& work) {
    keys_.clear();
    std::size_t at = 0;
    ((read_side<Vs>(buckets[at], sides_[at], work), ++at), ...);
    for (side_state& each : sides_) each.lists.arrange(size(), *work.stop);
  }

  std::size_t size() const noexcept { return keys_.size(); }
  const typename form::stored& key(std::size_t group) const noexcept { return keys_.entries()[group].key; }

  template <class Probe>
  STAGEFUSE_INLINE std::size_t find(const Probe& probe) const {
    const auto* found = keys_.find(probe, form::hash(probe));
    return found != nullptr ? keys_.number_of(found) : none;
  }

  /// A side's records, if they are streamed; `values` then has none.
  const bucket& streamed(std::size_t side = 0) const noexcept { return sides_[side].streamed; }
  value_positions values(std::size_t group, std::size_t side = 0) const noexcept {
    return sides_[side].lists.of(group);
  }

  /// Points a reader of values at a group's.
  template <class Reader>
  void open(Reader& reader, std::size_t group, std::size_t side = 0) const {
    if (streamed(side).empty())
      reader.open(values(group, side));
    else
      reader.open(streamed(side));
  }

 private:
  struct side_state {
    bucket_holder holder;
    value_lists lists;
    bucket streamed;
  };

  template <class V>
  void read_side(const bucket& records, side_state& side, task& work) {
    const bool streams = records.has_one_key && is_oversized(records, work);
    side.lists.clear();
    side.streamed = streams ? records : bucket();
    bucket_reader(work, streams ? records : side.holder.hold(records, work))
        .read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
          const auto probe = form::read(in);
          const std::uint32_t group = keys_.add(probe, form::hash(probe));
          if (!streams) side.lists.add(group, in.position());
          in.skip<V>();
          return !streams;
        });
  }

  key_table<K, no_value> keys_;
  std::array<side_state, sizeof...(Vs)> sides_;
};

template <class V>
STAGEFUSE_INLINE V value_at(const std::byte* position) {
  return byte_reader(position).read<V>();
}

}  // namespace stagefuse::detail
