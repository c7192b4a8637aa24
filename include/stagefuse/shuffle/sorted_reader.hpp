#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <stagefuse/shuffle/bucket_reader.hpp>
#include <stagefuse/shuffle/key_sampler.hpp>
#include <stagefuse/shuffle/page_store.hpp>
#include <stagefuse/shuffle/page_writer.hpp>
#include <stagefuse/shuffle/record_sorter.hpp>

namespace stagefuse::detail {

/// The parts of an encoded record that is sorted: something to step over, the sort key, and the rest.
template <class Prefix, class K, class Rest>
struct sorted_record {
  using prefix = Prefix;
  using key = K;
  using rest = Rest;
};

/// As many bounds as make ranges that sort within the cache, while scattering to them is still fast.
inline std::size_t bounds_for(std::size_t bytes, const task& work) noexcept {
  const auto range_bytes = static_cast<std::size_t>(work.whole->settings().tuning.bucket_bytes) / 16 + 1;
  return std::min<std::size_t>(bytes / range_bytes, 1023);
}

/// Copies records, still encoded, to the buckets of their key ranges.
template <class Record, class Order>
void scatter_by_range(const bucket& records, const key_ranges<typename Record::key, Order>& ranges,
                      Order order, task& work, page_writer& pages) {
  bucket_reader(work, records).read_all([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
    const std::byte* const record = in.position();
    in.skip<typename Record::prefix>();
    const std::size_t range = ranges.bucket_of(in.read<sort_key_t<typename Record::key, Order>>(), order);
    in.skip<typename Record::rest>();
    pages.append_encoded(range, record, in.position());
  });
}

/// Bucket `number` of those that `key_ranges` makes.
inline bucket range_bucket(const page_store& store, std::size_t number) noexcept {
  bucket records = store[number];
  records.has_one_key = number % 2 == 1;
  return records;
}

/// Reads records in stable key order, however many there are: a bucket too large to sort at once is cut into
/// key ranges, and each of those read in turn.
template <class Record, class Order>
class sorted_reader {
  using K = typename Record::key;

 public:
  sorted_reader(task& work, const Order& order)
      : task_(&work), order_(order), sorter_(order), in_order_(work) {}

  /// Records in memory, each given by the position of its key.
  void open(std::span<const std::byte* const> keys) {
    reset();
    for (const std::byte* key : keys) {
      byte_reader in(key);
      sorter_.add(in);
    }
    sorted_ = sorter_.sorted();
  }

  void open(bucket records) {
    reset();
    // With a prefix, it is that which is known to be all one key.
    records.has_one_key = records.has_one_key && std::same_as<typename Record::prefix, no_value>;
    begin(records, ~std::size_t{0});
  }

  /// As `bucket_reader::read_while`, with a reader that stands at a sort key.
  template <class Take>
  STAGEFUSE_INLINE bool read_while(Take take) {
    do {
      for (const sort_item& item : sorted_) {
        byte_reader in(item.record);
        if (take(in)) continue;
        sorted_ = sorted_.subspan(static_cast<std::size_t>(&item + 1 - sorted_.data()));
        return true;
      }
      sorted_ = {};
      const bool more = in_order_.read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
        in.skip<typename Record::prefix>();
        return take(in);
      });
      if (more) return true;
    } while (next_range());
    return false;
  }

 private:
  /// The key ranges of one bucket.
  struct level {
    page_store store;
    std::size_t buckets;
    std::size_t bytes;
    std::size_t position = 0;
  };

  void reset() noexcept {
    levels_.clear();
    sorter_.clear();
    sorted_ = {};
    in_order_.open({});
  }

  STAGEFUSE_NOINLINE bool next_range() {
    while (!levels_.empty() && levels_.back().position == levels_.back().buckets) levels_.pop_back();
    if (levels_.empty()) return false;
    level& top = levels_.back();
    begin(range_bucket(top.store, top.position++), top.bytes);
    return true;
  }

  void begin(const bucket& records, std::size_t parent_bytes) {
    if (records.has_one_key) return in_order_.open(records);
    // Only a comparator that is no strict order can fail to make a bucket smaller.
    if (is_oversized(records, *task_) && records.bytes() < parent_bytes) return split(records);
    sorter_.clear();
    bucket_reader(*task_, holder_.hold(records, *task_))
        .read_all([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
          in.skip<typename Record::prefix>();
          sorter_.add(in);
          in.skip<typename Record::rest>();
        });
    sorted_ = sorter_.sorted();
  }

  STAGEFUSE_NOINLINE void split(const bucket& records) {
    const std::size_t bounds = std::max<std::size_t>(bounds_for(records.bytes(), *task_), 1);
    auto sampler = key_sampler<K>::for_bounds(bounds);
    bucket_reader(*task_, records.uncounted()).read_all([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      in.skip<typename Record::prefix>();
      sampler.offer([key = in]() { return byte_reader(key).read<K>(); });
      in.skip<K>();
      in.skip<typename Record::rest>();
    });
    const auto ranges = std::move(sampler).ranges(bounds, order_);
    page_writer pages(*task_, ranges.buckets());
    detail::scatter_by_range<Record>(records, ranges, order_, *task_, pages);
    levels_.emplace_back(
        level{page_store(pages.finish(), ranges.buckets(), *task_), ranges.buckets(), records.bytes()});
  }

  task* task_;
  Order order_;
  record_sorter<K, Order> sorter_;
  bucket_holder holder_;
  std::span<const sort_item> sorted_;
  bucket_reader in_order_;  // over a range with one key
  buffer<level> levels_;
};

}  // namespace stagefuse::detail
