#pragma once

// A wide operator is a writer for each side, and a `Merger` that turns buckets back into records:
//
// - it is made from (task&, parameters), and names its `record`, `parameters` and `sides` types;
// - `load(buckets)` starts on one bucket, given as one `bucket` per side;
// - `fill(block)` appends about a block of records, and returns whether the bucket may have more.

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <stagefuse/core/erased.hpp>
#include <stagefuse/shuffle/bucket_walk.hpp>

namespace stagefuse::detail {

/// A key with its value as a pair, or alone if there is none.
template <class K, class V>
using keyed_record_t = std::conditional_t<std::same_as<V, no_value>, K, std::pair<K, V>>;

template <class K, class V, class Probe, class Value>
STAGEFUSE_INLINE void add_keyed(record_block<keyed_record_t<K, V>>& block, Probe&& key,
                                [[maybe_unused]] Value&& value) {
  if constexpr (std::same_as<V, no_value>)
    block.emplace_back(key_form<K>::initialiser(std::forward<Probe>(key)));
  else
    block.emplace_back(key_form<K>::initialiser(std::forward<Probe>(key)), std::forward<Value>(value));
}

template <class K, class V>
STAGEFUSE_INLINE void decode_keyed(record_block<keyed_record_t<K, V>>& block, byte_reader& in) {
  auto key = key_form<K>::read(in);
  detail::add_keyed<K, V>(block, std::move(key), in.read<V>());
}

/// `Walk` gives the buckets of one partition, as `bucket_walk` does.
template <class Merger, class Walk = bucket_walk>
class merging_cursor final : public block_cursor<typename Merger::record> {
  using record = typename Merger::record;

 public:
  template <class Plan>
  merging_cursor(const Plan& plan, const typename Merger::parameters& parameters, task& work,
                 std::int64_t partition)
      : task_(&work),
        buckets_(plan, work, partition, std::type_identity<typename Merger::sides>{}),
        merger_(work, parameters) {}

  progress next(block_sink<record> sink) override {
    block_.clear();
    if (!loaded_) {
      const stopwatch timing(task_->report.shuffle_read_seconds);
      const std::span<const bucket> buckets = buckets_.next();
      if (buckets.empty()) return progress::finished;
      merger_.load(buckets);
    }
    {
      // Reading the clock for every block would cost a few percent, so one is timed for many.
      constexpr std::uint8_t blocks_per_timing = 32;
      std::optional<stopwatch> timing;
      if (++blocks_ % blocks_per_timing == 0)
        timing.emplace(task_->report.shuffle_read_seconds, blocks_per_timing);
      loaded_ = merger_.fill(block_);
    }
    return sink(block_.span()) ? progress::more : progress::stopped;
  }

 private:
  task* task_;
  Walk buckets_;
  Merger merger_;
  record_block<record> block_;
  bool loaded_ = false;
  std::size_t blocks_ = 0;
};

template <class Merger>
class wide_node : public block_node<typename Merger::record> {
 public:
  using record = typename Merger::record;

  wide_node(exchange_request request, std::vector<node_ptr> sides,
            typename Merger::parameters parameters = {})
      : block_node<record>(std::move(sides)),
        request_(std::move(request)),
        parameters_(std::move(parameters)) {}

  planned prepare(plan& whole, std::span<const node_ptr> sides) const override {
    return plan_exchange(whole, sides, request_);
  }

  std::unique_ptr<block_cursor<record>> open(task& work, std::int64_t partition) const override {
    return std::unique_ptr<block_cursor<record>>(
        new merging_cursor<Merger>(work.whole->state_of<exchange>(*this), parameters_, work, partition));
  }

 protected:
  const exchange_request& request() const noexcept { return request_; }

 private:
  exchange_request request_;
  typename Merger::parameters parameters_;
};

/// The pipeline after a wide operator over the pipelines `Inputs`.
template <class Merger, class... Inputs>
auto make_wide(exchange_request request, std::vector<node_ptr> sides,
               typename Merger::parameters parameters = {}) {
  return make_erased<wide_node<Merger>, (1 + ... + stage_count<Inputs>)>(std::move(request), std::move(sides),
                                                                         std::move(parameters));
}

}  // namespace stagefuse::detail
