#pragma once

// How a task of a wide operator goes through its partition: bucket by bucket, cutting up any that is too
// large.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <stagefuse/shuffle/bucket_reader.hpp>
#include <stagefuse/shuffle/exchange.hpp>
#include <stagefuse/shuffle/key_table.hpp>

namespace stagefuse::detail {

/// One bucket to cut into `parts` by a fresh hash, and one more for its heaviest key, which no hash can
/// spread.
struct split_request {
  std::span<const bucket> sides;
  std::size_t largest_side;
  std::size_t parts;  // a power of two
  std::uint64_t salt;
  std::span<page_store> results;  // one for each side
};

/// What a merger says of its sides: their key and value types, and the first that it holds in memory. Any
/// before that are streamed, and so cannot be too large.
template <std::size_t FirstHeld, class K, class... Vs>
class hashed_sides {
  using form = key_form<K>;
  using table = key_table<K, std::size_t>;

 public:
  static constexpr std::size_t first_held = FirstHeld;

  /// Returns false, with no results, if every record has the same key.
  STAGEFUSE_NOINLINE static bool split(const split_request& request, task& work) {
    table weights(work);
    std::size_t side = 0;
    ((side++ == request.largest_side
          ? weigh_first_keys<Vs>(request.sides[request.largest_side], weights, work)
          : void()),
     ...);
    const auto* heaviest = weights.entries().data();
    for (const auto& each : weights.entries()) heaviest = each.value > heaviest->value ? &each : heaviest;
    side = 0;
    if (weights.size() == 1 && has_only(heaviest->key, request.sides, work)) return false;
    (split_side<Vs>(request, side++, heaviest->key, work), ...);
    return true;
  }

 private:
  /// If so, this was the reading that reports count.
  static bool has_only(const typename form::stored& key, std::span<const bucket> sides, task& work) {
    io_counts& counts = work.report;
    const io_counts before = counts;
    std::size_t side = 0;
    const bool has_other = (has_other_than<Vs>(key, sides[side++], work) || ...);
    if (has_other) counts = before;
    return !has_other;
  }

  template <class V>
  static bool has_other_than(const typename form::stored& key, const bucket& records, task& work) {
    return bucket_reader(work, records).read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      const bool is_same = form::equal(key, form::read(in));
      in.skip<V>();
      return is_same;
    });
  }

  template <class V>
  static void weigh_first_keys(const bucket& records, table& weights, task& work) {
    constexpr std::size_t enough_bytes = std::size_t{16} << 10;
    std::size_t seen = 0;
    bucket_reader(work, records.uncounted()).read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      const std::byte* const record = in.position();
      const auto key = form::read(in);
      in.skip<V>();
      const auto size = static_cast<std::size_t>(in.position() - record);
      const std::uint32_t number = weights.add(key, form::hash(key));
      weights.entries()[number].value += size;
      return (seen += size) < enough_bytes;
    });
  }

  template <class V>
  static void split_side(const split_request& request, std::size_t side, const typename form::stored& heavy,
                         task& work) {
    page_writer pages(work, request.parts + 1);
    bucket_reader(work, request.sides[side]).read_all([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      const std::byte* const record = in.position();
      const auto key = form::read(in);
      in.skip<V>();
      const std::size_t part = mix(form::hash(key) + request.salt) >> 32 & (request.parts - 1);
      pages.append_encoded(branchless(form::equal(heavy, key), request.parts, part), record, in.position());
    });
    request.results[side] = page_store(pages.finish(), request.parts + 1, work);
  }
};

/// For a merger that never holds a bucket, or sees to large ones itself.
struct streamed_sides {
  static constexpr std::size_t first_held = ~std::size_t{0};

  static bool split(const split_request&, task&) noexcept { return false; }
};

class bucket_walk {
 public:
  template <class Sides>
  bucket_walk(const exchange& plan, task& work, std::int64_t partition, std::type_identity<Sides>)
      : plan_(&plan), task_(&work), first_held_(Sides::first_held), split_(Sides::split) {
    start(partition);
  }

  /// The next bucket that any side has records for, as one `bucket` for each side; or nothing.
  STAGEFUSE_NOINLINE std::span<const bucket> next() {
    while (!levels_.empty()) {
      level& top = levels_.back();
      if (top.position == top.buckets)
        levels_.pop_back();
      else if (take_from(top) && !split_if_oversized())
        return current_.span();
    }
    return {};
  }

 private:
  // Each level divides a bucket by 4 or more, so one that is still too large here has keys with equal hashes.
  static constexpr std::size_t most_levels = 8;

  /// The partition itself, or the parts of one bucket of the level before.
  struct level {
    buffer<page_store> stores;  // one for each side
    std::size_t buckets;
    std::size_t position = 0;
  };

  STAGEFUSE_COLD void start(std::int64_t partition) {
    first_shuffled_ = static_cast<std::size_t>(partition) * plan_->buckets_each;
    current_.assign(plan_->sides.size(), {});
    const std::span<page_store> local = add_level(plan_->buckets_each);
    for (std::size_t i = 0; i < local.size(); ++i) {
      if (plan_->sides[i].shuffle != nullptr) continue;
      local[i] = store_partition(*plan_->sides[i].writer, *task_, partition, {1, plan_->buckets_each}, false);
    }
  }

  STAGEFUSE_NOINLINE std::span<page_store> add_level(std::size_t buckets) {
    level& added = levels_.emplace_back(level{{}, buckets});
    for (std::size_t i = 0; i < current_.size(); ++i) added.stores.emplace_back();
    return added.stores.span();
  }

  /// Returns whether the bucket has any records.
  bool take_from(level& top) noexcept {
    const bool is_split = levels_.size() > 1;
    const std::size_t position = top.position++;
    if (!is_split) task_->share_done = static_cast<double>(position) / static_cast<double>(top.buckets);
    bool found = false;
    for (std::size_t i = 0; i < current_.size(); ++i) {
      const page_stage* shuffle = is_split ? nullptr : plan_->sides[i].shuffle;
      current_[i] =
          shuffle != nullptr ? shuffle->output()[first_shuffled_ + position] : top.stores[i][position];
      current_[i].has_one_key = is_split && top.position == top.buckets;
      found = found || !current_[i].empty();
    }
    return found;
  }

  bool split_if_oversized() {
    if (first_held_ >= current_.size() || current_[0].has_one_key || levels_.size() == most_levels)
      return false;
    std::size_t largest = first_held_;
    for (std::size_t i = largest + 1; i < current_.size(); ++i)
      largest = current_[i].bytes() > current_[largest].bytes() ? i : largest;
    if (!is_oversized(current_[largest], *task_)) return false;
    const auto target = static_cast<std::size_t>(task_->whole->settings().tuning.bucket_bytes) / 4 + 1;
    const std::size_t parts =
        std::bit_ceil(std::min<std::size_t>(current_[largest].bytes() / target + 1, 512));
    const std::uint64_t salt = mix(levels_.size());
    if (split_({current_.span(), largest, parts, salt, add_level(parts + 1)}, *task_)) return true;
    levels_.pop_back();
    for (bucket& each : current_) each = {.pages = each.pages, .has_one_key = true};
    return false;
  }

  const exchange* plan_;
  task* task_;
  std::size_t first_held_;
  bool (*split_)(const split_request&, task&);
  std::size_t first_shuffled_ = 0;
  buffer<level> levels_;
  buffer<bucket> current_;
};

}  // namespace stagefuse::detail
