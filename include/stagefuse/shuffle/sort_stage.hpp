#pragma once

// The map side of a sort. Each task stores its input in pages, with a sample of the keys; the samples give
// the key ranges; and each task then scatters what it stored. So the input is computed only once.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <stagefuse/core/random.hpp>
#include <stagefuse/shuffle/exchange.hpp>
#include <stagefuse/shuffle/key_ranges.hpp>
#include <stagefuse/shuffle/record_sorter.hpp>

namespace stagefuse::detail {

inline constexpr std::size_t stored_records = 0;
inline constexpr std::size_t stored_sample = 1;

/// Samples by position, ever more thinly, since the partition's size is not known. With each sampled key goes
/// the number of records that it stands for.
template <class K, class V>
class sampling_writer : scattering_sink {
 public:
  using parameters = no_parameters;

  sampling_writer(const write_target& target, parameters)
      : pages_(target.pages),
        random_(0, target.partition),
        density_(std::max<std::uint64_t>(8192 / target.sibling_partitions, 16)) {}

  template <class Pair>
  STAGEFUSE_INLINE void operator()(Pair&& record) {
    const auto& key = key_form<K>::probe(record.first);
    if (--until_sample_ == 0) [[unlikely]]
      take_sample(record.first);
    pages_->append_pair<K, V>(stored_records, key, std::get<1>(std::forward<Pair>(record)));
  }

  static void finish() noexcept {}

 private:
  template <class Key>
  STAGEFUSE_NOINLINE void take_sample(const Key& key) {
    pages_->append_pair<K, std::uint64_t>(stored_sample, key_form<K>::probe(key), gap_);
    seen_ += gap_;
    until_sample_ = gap_ =
        1 + random_.below(2 * seen_ / density_);  // uneven, lest it fall in step with the data
  }

  page_writer* pages_;
  random_numbers random_;
  std::uint64_t density_;
  std::uint64_t seen_ = 0;
  std::uint64_t gap_ = 1;
  std::uint64_t until_sample_ = 1;
};

/// Up to `wanted` distinct keys that cut the sampled records into even parts.
template <class K, class Order>
buffer<K> choose_bounds(std::span<const bucket> samples, std::size_t wanted, Order& order, task& work) {
  constexpr std::uint64_t picks_per_bound = 12;
  const auto each_sample = [&](auto take) {
    for (const bucket& sample : samples) {
      bucket_reader(sample, work).read_all([&](byte_reader& in) {
        const std::byte* const key = in.position();
        in.skip<K>();
        take(key, in.read<std::uint64_t>());
      });
    }
  };
  std::uint64_t records = 0;
  each_sample([&](const std::byte*, std::uint64_t weight) { records += weight; });

  // Thin the samples until each pick stands for the same number of records.
  const std::uint64_t stride = std::max<std::uint64_t>(records / (picks_per_bound * (wanted + 1)), 1);
  record_sorter<K, Order> picks(order);
  std::uint64_t owed = 0;
  each_sample([&](const std::byte* key, std::uint64_t weight) {
    for (owed += weight; owed >= stride; owed -= stride) {
      byte_reader in(key);
      picks.add(in);
    }
  });

  const std::span<const sort_item> sorted = picks.sorted();
  buffer<K> bounds;
  for (std::size_t i = 1; i <= wanted && !sorted.empty(); ++i) {
    K bound = byte_reader(sorted[i * sorted.size() / (wanted + 1)].record).template read<K>();
    if (bounds.empty() || order(std::as_const(bounds[bounds.size() - 1]), std::as_const(bound)))
      bounds.emplace_back(std::move(bound));
  }
  return bounds;
}

/// Copies stored records, still encoded, to the buckets of their key ranges.
template <class K, class V, class Order>
map_output scatter_by_range(const bucket& records, const key_ranges<K, Order>& ranges, Order order,
                            task& work) {
  page_writer pages(work, ranges.buckets());
  bucket_reader(records, work).read_all([&](byte_reader& in) {
    const std::byte* const record = in.position();
    const std::size_t range = ranges.bucket_of(in.read<sort_key_t<K, Order>>(), order);
    in.skip<V>();
    pages.append_encoded(range, record, in.position());
  });
  return pages.finish();
}

/// Which buckets of a sort make up each partition.
struct sorted_partitions {
  /// Gives each partition an even share of the bytes, as far as whole buckets allow.
  STAGEFUSE_COLD void deal(const page_store& store, std::size_t buckets, std::int64_t partitions) {
    double total = 1;
    for (std::size_t i = 0; i < buckets; ++i) total += static_cast<double>(store[i].bytes());
    double before = 0;
    for (std::size_t i = 0; i < buckets; ++i) {
      const auto bytes = static_cast<double>(store[i].bytes());
      partition_of_bucket.emplace_back(
          static_cast<std::int64_t>((before + bytes / 2) / total * static_cast<double>(partitions)));
      before += bytes;
    }
  }

  std::size_t first_bucket_of(std::int64_t partition) const noexcept {
    return static_cast<std::size_t>(
        std::lower_bound(partition_of_bucket.begin(), partition_of_bucket.end(), partition) -
        partition_of_bucket.begin());
  }

  buffer<std::int64_t> partition_of_bucket;
};

/// The partitioner of a sort's result. It is filled in when the sort's stage runs, before anyone can ask it.
template <class K, class Order>
struct range_rule final : key_rule<K> {
  explicit range_rule(Order comparator) : order(std::move(comparator)) {}

  std::int64_t partition_of(const K& key) const override {
    Order own_copy = order;
    return dealt.partition_of_bucket[ranges.bucket_of(key, own_copy)];
  }

  Order order;
  key_ranges<K, Order> ranges;
  sorted_partitions dealt;
};

template <class K, class V, class Order>
class sort_stage final : public page_stage {
 public:
  sort_stage(layout tasks, const map_side& side, std::shared_ptr<range_rule<K, Order>> rule,
             std::int64_t partitions)
      : page_stage(std::move(tasks)), side_(&side), rule_(std::move(rule)), partitions_(partitions) {}

  void run(stage_run& tasks) override {
    buffer<page_store> stored;
    for (std::size_t i = 0; i < tasks.size(); ++i) stored.emplace_back();
    tasks.run([&](task& work) {
      stored[work.index] = store_partition(*side_, work, work.partition(), {1, 2}, false);
    });
    tasks.resume([&](task& work) { choose_ranges(stored.span(), work); });

    output_ = page_store(tasks.size(), true);
    tasks.run([&](task& work) {
      page_store own = std::move(stored[work.index]);
      map_output scattered =
          detail::scatter_by_range<K, V>(own[stored_records], rule_->ranges, rule_->order, work);
      own.give_boxes_to(scattered);
      output_.put(work.index, std::move(scattered), work);
    });
    output_.index(rule_->ranges.buckets());
    rule_->dealt.deal(output_, rule_->ranges.buckets(), partitions_);
  }

 private:
  void choose_ranges(std::span<const page_store> stored, task& work) {
    constexpr std::size_t bucket_bytes = std::size_t{192} << 10;
    constexpr std::size_t most_bounds = 1023;
    std::size_t bytes = 0;
    buffer<bucket> samples;
    for (const page_store& each : stored) {
      bytes += each[stored_records].bytes();
      samples.emplace_back(each[stored_sample]);
    }
    const std::size_t wanted =
        std::max(std::min(bytes / bucket_bytes, most_bounds), 4 * static_cast<std::size_t>(partitions_) - 1);
    rule_->ranges =
        key_ranges<K, Order>(detail::choose_bounds<K>(samples.span(), wanted, rule_->order, work));
  }

  const map_side* side_;
  std::shared_ptr<range_rule<K, Order>> rule_;
  std::int64_t partitions_;
};

/// Walks the buckets of one partition of a sort, in key order.
class range_walk {
 public:
  struct source {
    const page_stage* shuffle;
    const sorted_partitions* dealt;
  };

  range_walk(const source& sorted, task&, std::int64_t partition) noexcept
      : store_(&sorted.shuffle->output()),
        position_(sorted.dealt->first_bucket_of(partition)),
        end_(sorted.dealt->first_bucket_of(partition + 1)) {}

  std::span<const bucket> next() noexcept {
    while (position_ != end_) {
      current_ = (*store_)[position_];
      current_.has_one_key = position_++ % 2 == 1;
      if (!current_.empty()) return {&current_, 1};
    }
    return {};
  }

 private:
  const page_store* store_;
  std::size_t position_;
  std::size_t end_;
  bucket current_;
};

}  // namespace stagefuse::detail
