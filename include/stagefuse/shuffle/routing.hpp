#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <stagefuse/core/partitioner.hpp>
#include <stagefuse/shuffle/key.hpp>

namespace stagefuse::detail {

/// Sends keys to buckets. Users see partitions; each is a run of buckets small enough for the cache.
struct routing {
  std::size_t partitions = 1;
  std::size_t buckets_each = 1;        // a power of two
  const any_key_rule* rule = nullptr;  // null: by hash

  /// 64 buckets suit a partition of the default size. Scattering to over 1,024 at once would be slow.
  static std::size_t buckets_for(std::int64_t partitions) noexcept {
    const auto count = static_cast<std::size_t>(partitions);
    return std::bit_floor(std::max<std::size_t>(std::clamp<std::size_t>(64 * count, 256, 1024) / count, 1));
  }

  std::size_t buckets() const noexcept { return partitions * buckets_each; }

  template <class K, class Probe>
  STAGEFUSE_INLINE std::size_t partition_of(const Probe& key, std::uint64_t hash) const {
    if (rule != nullptr) [[unlikely]]
      return apply_rule<K, by_value_if_cheap<const Probe&>>(key);
    return multiply_wide(hash, partitions).high;
  }

  template <class K, class Probe>
  STAGEFUSE_INLINE std::size_t bucket_of(const Probe& key, std::uint64_t hash) const {
    return partition_of<K>(key, hash) * buckets_each + bucket_among(hash, buckets_each);
  }

  STAGEFUSE_INLINE static std::size_t bucket_among(std::uint64_t hash, std::size_t count) noexcept {
    return hash >> 32 & (count - 1);
  }

 private:
  template <class K, class Probe>
  STAGEFUSE_NOINLINE std::size_t apply_rule(Probe key) const {
    const auto& typed = static_cast<const key_rule<K>&>(*rule);
    if constexpr (std::same_as<std::remove_cvref_t<Probe>, K>)
      return static_cast<std::size_t>(typed.partition_of(key));
    else
      return static_cast<std::size_t>(typed.partition_of(K(key_form<K>::initialiser(key))));
  }
};

}  // namespace stagefuse::detail
