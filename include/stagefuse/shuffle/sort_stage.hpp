#pragma once

// The map side of a sort. Each task stores its input in pages, with a sample of the keys; the samples give
// the key ranges; and each task then scatters what it stored. So the input is computed only once.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <stagefuse/shuffle/bucket_walk.hpp>
#include <stagefuse/shuffle/sorted_reader.hpp>

namespace stagefuse::detail {

inline constexpr std::size_t stored_records = 0;
inline constexpr std::size_t stored_sample = 1;

/// Stores records in one bucket, and in another a sample of their keys, each with the records that it stands
/// for.
template <class K, class V>
class sampling_writer : scattering_sink, parts_sink {
 public:
  using parameters = no_parameters;
  using written = std::pair<K, V>;

  sampling_writer(const write_target& target, parameters)
      : pages_(target.pages),
        sampler_(std::max<std::size_t>(16'384 / target.sibling_partitions, 16), target.partition) {}

  template <class Pair>
  STAGEFUSE_INLINE void operator()(Pair&& record) {
    sampler_.offer([&] { return K(detail::own_as<K>(std::as_const(record.first))); });
    const auto& key = key_form<K>::probe(record.first);
    pages_->append_pair<K, V>(stored_records, key, std::get<1>(std::forward<Pair>(record)));
  }

  void finish() {
    for (const K& key : sampler_.picks())
      pages_->append_pair<K, std::int64_t>(stored_sample, key_form<K>::probe(key), sampler_.stride());
  }

 private:
  page_writer* pages_;
  key_sampler<K> sampler_;
};

/// The first pass of a sort. Of the partitions of other ranks, it holds only the samples.
struct sort_input {
  STAGEFUSE_COLD sort_input(const map_side& side, stage_run& tasks) {
    for (std::size_t i = 0; i < tasks.size(); ++i) partitions.emplace_back();
    tasks.run([&](task& work) {
      partitions[work.index] = store_partition(side, work, work.partition(), {1, 2}, false);
    });
    for (const task& each : tasks.own()) bytes += partitions[each.index][stored_records].bytes();
    if (tasks.peers() != nullptr) share_samples(tasks);
  }

  buffer<page_store> partitions;
  std::uint64_t bytes = 0;  // of the records of all ranks

 private:
  STAGEFUSE_COLD void share_samples(stage_run& tasks) {
    tasks.peers()->add_up({&bytes, 1});
    for (task& work : tasks.own()) {
      for (const page& each : partitions[work.index][stored_sample].pages) {
        work.posted.resize(work.posted.size() + each.size);
        each.copy_to(work.posted.end() - each.size);
      }
    }
    tasks.share_posts([&](std::size_t index, std::span<const std::byte> sample) {
      task& work = tasks.all()[index];
      page_writer pages(work, 2);
      if (!sample.empty())
        pages.append(stored_sample, sample.size()).write_bytes(sample.data(), sample.size());
      partitions[index] = page_store(pages.finish(), 2, work);
    });
  }
};

/// Which buckets of a sort make up each partition.
struct sorted_partitions {
  /// Gives each partition an even share of the bytes, as far as whole buckets allow.
  STAGEFUSE_COLD void deal(const page_store& store, std::int64_t partitions, cluster* peers) {
    const buffer<std::uint64_t> sizes = store.bucket_sizes();
    if (peers != nullptr) peers->add_up(sizes.span());
    double total = 1;
    for (const std::uint64_t size : sizes) total += static_cast<double>(size);
    double before = 0;
    for (const std::uint64_t size : sizes) {
      const auto bytes = static_cast<double>(size);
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

  bool is_learnt() const noexcept override { return true; }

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
      : page_stage(std::move(tasks)), side_(&side), rule_(std::move(rule)), partitions_(partitions) {
    is_sendable = side.is_sendable();
  }

  void run(stage_run& tasks) override {
    sort_input stored(*side_, tasks);
    tasks.resume([&](task& work) { choose_ranges(stored, work); });

    scatter(tasks, rule_->ranges.buckets(), [&](task& work, page_writer& pages) {
      const stopwatch timing(work.report.shuffle_write_seconds);
      page_store own = std::move(stored.partitions[work.index]);
      detail::scatter_by_range<sorted_record<no_value, K, V>>(own[stored_records], rule_->ranges,
                                                              rule_->order, work, pages);
      own.give_boxes_to(pages.output());
    });
    rule_->dealt.deal(output_, partitions_, tasks.peers());
    publish(tasks, [&](std::size_t number) { return rule_->dealt.partition_of_bucket[number]; });
  }

 private:
  void choose_ranges(const sort_input& stored, task& work) {
    // Several ranges to a partition let their sizes be evened out, but thousands would make pages tiny.
    const auto partitions = static_cast<std::size_t>(partitions_);
    const std::size_t bounds = std::max(
        {bounds_for(stored.bytes, work), std::min<std::size_t>(4 * partitions, 1024) - 1, partitions - 1});
    auto sampler = key_sampler<K>::for_bounds(bounds);
    for (const page_store& each : stored.partitions) {
      bucket_reader(work, each[stored_sample]).read_all([&](byte_reader& in) {
        const byte_reader key = in;
        in.skip<K>();
        sampler.offer([&] { return byte_reader(key).read<K>(); }, in.read<std::int64_t>());
      });
    }
    rule_->ranges = std::move(sampler).ranges(bounds, rule_->order);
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

  range_walk(const source& sorted, task& work, std::int64_t partition,
             std::type_identity<streamed_sides>) noexcept
      : task_(&work),
        store_(&sorted.shuffle->output()),
        first_(sorted.dealt->first_bucket_of(partition)),
        end_(sorted.dealt->first_bucket_of(partition + 1)) {}

  std::span<const bucket> next() noexcept {
    while (position_ != end_) {
      task_->share_done = static_cast<double>(position_ - first_) / static_cast<double>(end_ - first_);
      current_ = range_bucket(*store_, position_++);
      if (!current_.empty()) return {&current_, 1};
    }
    return {};
  }

 private:
  task* task_;
  const page_store* store_;
  std::size_t first_;
  std::size_t position_ = first_;
  std::size_t end_;
  bucket current_;
};

}  // namespace stagefuse::detail
