#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include <stagefuse/runtime/record_store.hpp>
#include <stagefuse/shuffle/bucket_reader.hpp>
#include <stagefuse/shuffle/key_table.hpp>

namespace stagefuse::detail {

/// One bucket's values by key, as objects, for many tasks to look up at once.
template <class K, class W>
class broadcast_table {
  using form = key_form<K>;

 public:
  /// A key's first value lies in its entry, since most keys have no other.
  struct partner {
    W value;
    partner* next = nullptr;
  };

  static constexpr std::size_t bytes_per_record = sizeof(typename key_table<K, partner>::entry) + 20;

  /// Empty, until it is built.
  broadcast_table() { sieve_.assign(1, 0); }

  /// Does nothing the second time.
  void build(const bucket& records, std::size_t about_as_many, task& work) {
    if (keys_) return;
    keys_.emplace(work).reserve(about_as_many);
    later_.emplace(*work.memory);
    sieve_.assign(std::bit_ceil(about_as_many / 6 + 1), 0);
    sieve_mask_ = sieve_.size() - 1;
    bucket_reader(work, records).read_all([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      const auto key = form::read(in);
      const std::uint64_t hash = form::hash(key);
      sieve_[hash & sieve_mask_] |= sieve_bits(hash);
      const auto add_later = [&](auto& found) {
        found.value.next = &later_->push_back(partner{in.read<W>(), found.value.next});
      };
      keys_->update_or_add(key, hash, add_later, [&] { return partner{in.read<W>()}; });
    });
    if (later_->blocks() != 0) put_in_order(*work.stop);
  }

  /// False for nearly every absent key, so a join that drops most records predicts its branches.
  STAGEFUSE_INLINE bool may_have(std::uint64_t hash) const noexcept {
    return (~sieve_[hash & sieve_mask_] & sieve_bits(hash)) == 0;
  }

  /// Only for a table that was built.
  template <class Probe>
  STAGEFUSE_INLINE const partner* first(const Probe& key, std::uint64_t hash) const {
    const auto* found = keys_->find(key, hash);
    return found != nullptr ? &found->value : nullptr;
  }

 private:
  /// Four bits of one word: a Bloom filter that takes one load.
  STAGEFUSE_INLINE static std::uint64_t sieve_bits(std::uint64_t hash) noexcept {
    constexpr std::uint64_t one = 1;
    return one << (hash >> 58) | one << (hash >> 52 & 63) | one << (hash >> 46 & 63) |
           one << (hash >> 40 & 63);
  }

  /// Later values were linked in newest first.
  void put_in_order(const stop_signal& stop) {
    std::size_t steps = 0;
    for (auto& each : keys_->entries()) {
      for (partner* rest = std::exchange(each.value.next, nullptr); rest != nullptr;) {
        stop.poll_every_so_often(++steps);
        partner* const moved = std::exchange(rest, rest->next);
        moved->next = std::exchange(each.value.next, moved);
      }
    }
  }

  buffer<std::uint64_t> sieve_;
  std::size_t sieve_mask_ = 0;
  std::optional<key_table<K, partner>> keys_;
  std::optional<record_store<partner>> later_;
};

}  // namespace stagefuse::detail
