#pragma once

// A wide operator is a writer for each side, and a `Merger` that turns buckets back into records:
//
// - it is made from (task&, parameters), and names its `record` and `parameters` types;
// - `load(sides)` starts on one bucket, given as one `bucket` per side;
// - `fill(block)` appends about a block of records, and returns whether the bucket may have more.

#include <memory>
#include <utility>
#include <vector>

#include <stagefuse/core/erased.hpp>
#include <stagefuse/shuffle/exchange.hpp>

namespace stagefuse::detail {

template <class T>
bool has_room(const buffer<T>& block) noexcept {
  return block.size() < block_records<T>;
}

/// A key with its value as a pair, or alone if there is none.
template <class K, class V>
using keyed_record_t = std::conditional_t<std::same_as<V, no_value>, K, std::pair<K, V>>;

template <class K, class V, class Probe, class Value>
STAGEFUSE_INLINE void add_keyed(buffer<keyed_record_t<K, V>>& block, Probe&& key,
                                [[maybe_unused]] Value&& value) {
  if constexpr (std::same_as<V, no_value>)
    block.emplace_back(key_form<K>::initialiser(std::forward<Probe>(key)));
  else
    block.emplace_back(key_form<K>::initialiser(std::forward<Probe>(key)), std::forward<Value>(value));
}

template <class K, class V>
STAGEFUSE_INLINE void decode_keyed(buffer<keyed_record_t<K, V>>& block, byte_reader& in) {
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
      : buckets_(plan, work, partition), merger_(work, parameters) {}

  progress next(block_sink<record> sink) override {
    if (!loaded_) {
      const std::span<const bucket> sides = buckets_.next();
      if (sides.empty()) return progress::finished;
      merger_.load(sides);
    }
    block_.clear();
    loaded_ = merger_.fill(block_);
    return sink(block_.span()) ? progress::more : progress::stopped;
  }

 private:
  Walk buckets_;
  Merger merger_;
  buffer<record> block_;
  bool loaded_ = false;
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
