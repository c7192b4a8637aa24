#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/error.hpp>
#include <stagefuse/core/task.hpp>
#include <stagefuse/runtime/arena.hpp>
#include <stagefuse/shuffle/key.hpp>

namespace stagefuse::detail {

/// The hash table of every wide operator. Entries lie in a dense array in order of arrival, so output order
/// follows from the input alone, and pouring one table into another cannot cluster.
///
/// They are found by linear probing in 32-bit slots: an entry's number (plus one) under `mask_`, and the rest
/// of the hash's low half above it. Partitions and buckets are chosen by the high half.
template <class K, class Value>
class key_table {
  using form = key_form<K>;

 public:
  struct entry {
    template <class Key, class Make>
    STAGEFUSE_INLINE entry(Key&& kept, Make& make) : key(std::forward<Key>(kept)), value(make()) {}

    typename form::stored key;
    [[no_unique_address]] Value value;
  };

  explicit key_table(const task& work) : stop_(work.stop), long_keys_(*work.memory) {
    resize_slots(first_slots);
  }

  /// Returns `found(entry&)`, or else `missing(slot&)` with the slot where the key would go.
  template <class Probe, class Found, class Missing>
  STAGEFUSE_INLINE decltype(auto) search(const Probe& key, std::uint64_t hash, Found found,
                                         Missing missing) const {
    for (std::size_t at = hash & mask_;; at = (at + 1) & mask_) {
      const std::size_t number = number_in(slots_[at], hash);
      if (is_entry(number)) [[likely]] {
        if (form::equal(entries_[number].key, key)) [[likely]]
          return found(entries_[number]);
      }
      if (slots_[at] == 0) return missing(slots_[at]);
    }
  }

  template <class Probe>
  STAGEFUSE_INLINE entry* find(const Probe& key, std::uint64_t hash) const {
    return search(
        key, hash, [](entry& found) { return &found; }, [](std::uint32_t&) -> entry* { return nullptr; });
  }

  /// Returns `found(entry&)`; or else adds the key, with the value `make()`, and returns `added(entry&)`.
  template <class Probe, class Found, class Make, class Added>
  STAGEFUSE_INLINE decltype(auto) update_or_add(const Probe& key, std::uint64_t hash, Found found, Make make,
                                                Added added) {
    return search(key, hash, found, [&](std::uint32_t& slot) STAGEFUSE_INLINE_LAMBDA -> decltype(auto) {
      entries_.emplace_back(form::keep(key, long_keys_), make);
      slot = slot_for(hash, size());
      if (size() >= most_entries_) [[unlikely]]
        grow();
      return added(*(entries_.end() - 1));
    });
  }

  template <class Probe, class Found, class Make>
  STAGEFUSE_INLINE void update_or_add(const Probe& key, std::uint64_t hash, Found found, Make make) {
    update_or_add(key, hash, found, make, [](entry&) {});
  }

  /// The number of the key's entry, which is added if it is new.
  template <class Probe>
  STAGEFUSE_INLINE std::uint32_t add(const Probe& key, std::uint64_t hash) {
    const auto number = [this](const entry& known) { return number_of(&known); };
    return update_or_add(key, hash, number, [] { return Value{}; }, number);
  }

  /// One probe with no branch, in a table that is not empty: the entry that is most likely the key's. A key
  /// that is present may be missed, but then always, until the table changes.
  STAGEFUSE_INLINE entry* glance(std::uint64_t hash) const noexcept {
    const std::size_t number = number_in(slots_[hash & mask_], hash);
    return &entries_[branchless<std::size_t>(is_entry(number), number, 0)];
  }

  std::span<entry> entries() const noexcept { return entries_.span(); }
  std::size_t size() const noexcept { return entries_.size(); }
  std::uint32_t number_of(const entry* known) const noexcept {
    return static_cast<std::uint32_t>(known - entries_.data());
  }
  std::size_t key_bytes() const noexcept { return long_keys_.bytes(); }

  /// For a table that is empty.
  void reserve(std::size_t keys) {
    entries_.reserve(keys + keys / 8);
    std::size_t count = slots_.size();
    while (capacity_of(count) <= keys && count < most_slots) count *= 2;
    resize_slots(count);
  }

  /// Keeps its size, which suits the next bucket, unless that would make clearing cost more than filling.
  STAGEFUSE_NOINLINE void clear() {
    if (size() == 0) return;
    resize_slots(slots_.size() > first_slots && size() < most_entries_ / 16 ? slots_.size() / 4
                                                                            : slots_.size());
    entries_.clear();
    long_keys_.clear();
  }

 private:
  static constexpr std::size_t first_slots = 256;
  static constexpr std::size_t most_slots = std::size_t{1} << 32;

  /// Part of the hash spares most comparisons with other keys. A number is compared faster than that is
  /// checked.
  static constexpr bool has_tags = !word_shaped<K> && (!few_integers<K> || sizeof(K) > 8);

  /// The entry in a slot, unless the slot is empty or holds another hash.
  STAGEFUSE_INLINE std::size_t number_in(std::uint32_t slot,
                                         [[maybe_unused]] std::uint64_t hash) const noexcept {
    return std::size_t{has_tags ? slot ^ (static_cast<std::uint32_t>(hash) & ~mask_) : slot} - 1;
  }

  STAGEFUSE_INLINE bool is_entry(std::size_t number) const noexcept {
    return has_tags ? number < mask_ : number + 1 != 0;
  }

  std::uint32_t slot_for(std::uint64_t hash, std::size_t number_plus_one) const noexcept {
    return static_cast<std::uint32_t>((has_tags ? hash & ~mask_ : 0) | number_plus_one);
  }

  // A collision is a mispredicted branch, so the table is as sparse as the cache that holds it allows.
  static std::size_t capacity_of(std::size_t count) noexcept {
    return count / (count <= 4096 ? 16 : count <= 65'536 ? 8 : count <= 262'144 ? 4 : 2);
  }

  void resize_slots(std::size_t count) {
    slots_.assign(count, 0);
    mask_ = static_cast<std::uint32_t>(count - 1);
    most_entries_ = capacity_of(count);
  }

  STAGEFUSE_NOINLINE void grow() {
    if (slots_.size() >= most_slots)
      fail<memory_error>({"a hash table cannot hold more than ", size(), " keys"});
    resize_slots(slots_.size() * (slots_.size() < 262'144 ? 4 : 2));
    for (std::size_t i = 0; i < size(); ++i) {
      stop_->poll_every_so_often(i);
      const std::uint64_t hash = form::hash(entries_[i].key);
      std::size_t at = hash & mask_;
      while (slots_[at] != 0) at = (at + 1) & mask_;
      slots_[at] = slot_for(hash, i + 1);
    }
  }

  buffer<std::uint32_t> slots_;
  std::uint32_t mask_ = 0;
  buffer<entry> entries_;
  std::size_t most_entries_ = 0;
  const stop_signal* stop_;
  arena long_keys_;
};

}  // namespace stagefuse::detail
