#pragma once

// Combining by key, on both sides of the shuffle. A key's values meet in input order: a map task writes its
// partial results in the order that it made them, and a bucket's pages are in the order of the map tasks.

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include <stagefuse/core/bits.hpp>
#include <stagefuse/core/reducer.hpp>
#include <stagefuse/shuffle/key_table.hpp>
#include <stagefuse/shuffle/map_side.hpp>
#include <stagefuse/shuffle/wide_node.hpp>

namespace stagefuse::detail {

/// Combines in one table per map task, for as long as that pays. `Combiner` has `create(value)`, which gives
/// a C, and `add(C&, value)`. Every decision depends on the data alone, so results repeat bit for bit.
template <class K, class V, class C, class Combiner>
class combining_writer : scattering_sink {
  using form = key_form<K>;

 public:
  using parameters = Combiner;
  using written = std::pair<K, C>;

  combining_writer(const write_target& target, const Combiner& combiner)
      : combiner_(combiner),
        report_(&target.work->report),
        output_(target),
        table_(*target.work),
        most_keys_(static_cast<std::size_t>(target.work->whole->settings().tuning.combine_keys)),
        queued_text_(*target.work->memory) {}

  template <class Pair>
  STAGEFUSE_INLINE void operator()(Pair&& record) {
    const auto& key = form::probe(record.first);
    const std::uint64_t hash = form::hash(key);
    auto&& value = std::get<1>(std::forward<Pair>(record));
    using passed = decltype(value);
    if constexpr (may_own_heap<C>) note_growth(detail::heap_bytes(value));
    if (mode_ == mode::small) {
      table_.search(
          key, hash,
          [&](entry& found)
              STAGEFUSE_INLINE_LAMBDA { combiner_.add(found.value, static_cast<passed>(value)); },
          [&](std::uint32_t&) STAGEFUSE_INLINE_LAMBDA {
            take_rarely<by_value_if_cheap<decltype(key)>, by_value_if_cheap<passed>>(
                key, hash, static_cast<passed>(value));
          });
    } else if (mode_ == mode::bypassed) {
      bypass(key, hash, static_cast<passed>(value));
    } else if constexpr (can_queue) {
      queue_.emplace_back(queued{form::keep(key, queued_text_), hash, value});
      if (queue_.size() == queue_length || (may_own_heap<K> && queued_text_.bytes() >= most_queued_text))
        take_queued();
    } else {
      take(key, hash, static_cast<passed>(value));
    }
  }

  void finish() {
    if constexpr (can_queue) take_queued();
    flush();
  }

 private:
  using entry = typename key_table<K, C>::entry;

  enum class mode : std::uint8_t {
    small,    // the table is in the cache, and nearly every key is found
    large,    // it is not, so records are looked up in batches
    bypassed  // it did not pay, so for a while records go straight to pages
  };

  struct queued {
    typename form::stored key;
    std::uint64_t hash;
    [[no_unique_address]] V value;
  };

  static constexpr bool can_queue = std::is_trivially_copy_constructible_v<queued> && sizeof(queued) <= 128;
  static constexpr std::size_t queue_length = 64;
  static constexpr std::size_t most_queued_text = std::size_t{192} << 10;
  static constexpr std::size_t entry_bytes = sizeof(entry) + 16;  // with its slots
  // Lookups of text take too many instructions to overlap by themselves, and so are batched sooner.
  static constexpr std::size_t cached_bytes = std::size_t{may_own_heap<K> && can_queue ? 256 : 1024} << 10;
  static constexpr std::size_t most_bytes = std::size_t{8} << 20;

  template <class Probe, class Value>
  STAGEFUSE_INLINE void bypass(const Probe& key, std::uint64_t hash, Value&& value) {
    output_.write(key, hash, combiner_.create(std::forward<Value>(value)));
    if (--to_bypass_ == 0) mode_ = mode::large;
  }

  template <class Probe, class Value>
  STAGEFUSE_INLINE void take(const Probe& key, std::uint64_t hash, Value&& value) {
    table_.update_or_add(
        key, hash,
        [&](entry& found) STAGEFUSE_INLINE_LAMBDA {
          combiner_.add(found.value, std::forward<Value>(value));
          ++repeats_;
        },
        [&]() -> C { return combiner_.create(std::forward<Value>(value)); },
        [&](entry& added) {
          heap_bytes_ += heap_bytes_in(added);
          if (queue_.empty()) review();
        });
  }

  template <class Probe, class Value>
  STAGEFUSE_NOINLINE void take_rarely(Probe key, std::uint64_t hash, Value value) {
    take(key, hash, std::forward<Value>(value));
  }

  /// Looks the queue up in steps that do not branch, so that cache misses overlap and nothing is
  /// mispredicted. All of a key's records are hits or all are misses, and so they keep their order.
  STAGEFUSE_NOINLINE void take_queued() {
    const std::span<queued> batch = queue_.span();
    std::array<entry*, queue_length> candidates;
    std::uint64_t hits = 0;
    if (table_.size() != 0) {
      for (std::size_t i = 0; i < batch.size(); ++i) prefetch(candidates[i] = table_.glance(batch[i].hash));
      for (std::size_t i = batch.size(); i-- > 0;)
        hits = 2 * hits + std::uint64_t{form::plainly_equal(candidates[i]->key, batch[i].key)};
    }
    std::size_t repeats = 0;
    for (const std::size_t i : set_bits(hits)) {
      combiner_.add(candidates[i]->value, std::move(batch[i].value));
      ++repeats;
    }
    repeats_ += repeats;
    for (const std::size_t i : set_bits(~hits & low_bits(batch.size())))
      take(batch[i].key, batch[i].hash, std::move(batch[i].value));
    queue_.clear();
    queued_text_.clear();
    review();
  }

  static std::size_t heap_bytes_in(const entry& each) {
    return detail::heap_bytes(each.key) + detail::heap_bytes(each.value);
  }

  /// Results that own memory can grow with every value, so they are weighed again after enough have come.
  STAGEFUSE_INLINE void note_growth(std::size_t value_bytes) {
    constexpr std::size_t per_value = 64;
    unweighed_bytes_ += sizeof(V) + per_value + value_bytes;
    if (unweighed_bytes_ >= most_bytes / 2) weigh();
  }

  STAGEFUSE_NOINLINE void weigh() {
    if constexpr (can_queue) take_queued();
    unweighed_bytes_ = heap_bytes_ = 0;
    for (const entry& each : table_.entries()) heap_bytes_ += heap_bytes_in(each);
    review();
  }

  /// Empties a table that is full, or that sees too few repeats. In that case the next records bypass it.
  STAGEFUSE_NOINLINE void review() {
    if (mode_ == mode::bypassed) return;
    const std::size_t keys = table_.size();
    const std::size_t bytes = keys * entry_bytes + table_.key_bytes() + heap_bytes_;
    if (mode_ == mode::small && bytes < cached_bytes && keys < most_keys_ / 8) return;
    const bool full = keys >= most_keys_ || bytes >= most_bytes;
    if (mode_ == mode::small) uncounted_keys_ = keys;
    const std::size_t counted = keys - uncounted_keys_;
    const bool pays = full ? repeats_ >= counted : counted < most_keys_ / 16 || repeats_ * 32 >= counted;
    mode_ = pays ? mode::large : mode::bypassed;
    to_bypass_ = 32 * most_keys_;
    if (full || !pays) flush();
  }

  STAGEFUSE_NOINLINE void flush() {
    const stopwatch timing(report_->shuffle_write_seconds);
    for (entry& each : table_.entries()) output_.write(each.key, form::hash(each.key), std::move(each.value));
    table_.clear();
    repeats_ = uncounted_keys_ = heap_bytes_ = 0;
  }

  Combiner combiner_;
  task_report* report_;
  scatter_writer<K, C> output_;
  key_table<K, C> table_;
  std::size_t most_keys_;
  mode mode_ = mode::small;
  std::size_t repeats_ = 0;
  std::size_t uncounted_keys_ = 0;  // came while the table was small, when repeats are not counted
  std::size_t to_bypass_ = 0;
  std::size_t heap_bytes_ = 0;
  std::size_t unweighed_bytes_ = 0;
  buffer<queued> queue_;
  arena queued_text_;
};

template <class K, class C, class Merge>
class combining_merger {
  using form = key_form<K>;

 public:
  using record = keyed_record_t<K, C>;
  using parameters = Merge;
  using sides = hashed_sides<0, K, C>;

  combining_merger(task& work, const Merge& merge) : task_(&work), merge_(merge), table_(work) {}

  void load(std::span<const bucket> buckets) {
    table_.clear();
    bucket_reader(*task_, buckets[0]).read_all([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      const auto key = form::read(in);
      C value = in.read<C>();
      table_.update_or_add(
          key, form::hash(key),
          [&](auto& found)
              STAGEFUSE_INLINE_LAMBDA { detail::reduce_into(found.value, merge_, std::move(value)); },
          [&] { return std::move(value); });
    });
    unsent_ = table_.entries();
  }

  bool fill(record_block<record>& block) {
    std::size_t sent = 0;
    for (; sent < unsent_.size() && block.has_room(); ++sent) {
      detail::add_keyed<K, C>(block, std::move(unsent_[sent].key), std::move(unsent_[sent].value));
    }
    unsent_ = unsent_.subspan(sent);
    return !unsent_.empty();
  }

 private:
  task* task_;
  Merge merge_;
  key_table<K, C> table_;
  std::span<typename key_table<K, C>::entry> unsent_;
};

}  // namespace stagefuse::detail
