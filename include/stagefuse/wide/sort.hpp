#pragma once

// Sorts. They are stable, and equal keys share a partition. `order` is a comparator such as std::greater{};
// under the standard ones NaN is the greatest number, and plain aggregates compare member by member.

#include <concepts>
#include <functional>
#include <optional>
#include <source_location>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/shuffle/keying.hpp>
#include <stagefuse/shuffle/partitioning.hpp>
#include <stagefuse/shuffle/sort_stage.hpp>
#include <stagefuse/shuffle/wide_node.hpp>

namespace stagefuse {
namespace detail {

enum class sort_output : std::uint8_t { pairs, values };

template <sort_output Output, class K, class V, class Order>
class sorting_merger {
 public:
  using record = std::conditional_t<Output == sort_output::pairs, std::pair<K, V>, V>;
  using parameters = Order;
  using sides = streamed_sides;

  sorting_merger(task& work, const Order& order) : records_(work, order) {}

  void load(std::span<const bucket> buckets) { records_.open(buckets[0]); }

  bool fill(record_block<record>& block) {
    return records_.read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      if constexpr (Output == sort_output::pairs) {
        detail::decode_keyed<K, V>(block, in);
      } else {
        in.skip<K>();
        block.emplace_back(in.read<V>());
      }
      return block.has_room();
    });
  }

 private:
  sorted_reader<sorted_record<no_value, K, V>, Order> records_;
};

template <sort_output Output, class K, class V, class Order>
class sort_node final : public block_node<typename sorting_merger<Output, K, V, Order>::record> {
  using merger = sorting_merger<Output, K, V, Order>;

 public:
  using record = typename merger::record;

  sort_node(origin where, node_ptr side, Order order, std::optional<std::int64_t> partitions)
      : block_node<record>({std::move(side)}),
        where_(where),
        order_(std::move(order)),
        partitions_(partitions) {}

  planned prepare(plan& whole, std::span<const node_ptr> sides) const override {
    const layout& input = whole.layout_of(*sides[0]);
    const std::int64_t partitions = partitions_.value_or(std::max<std::int64_t>(input.partitions, 1));
    const auto rule = std::make_shared<range_rule<K, Order>>(order_);
    auto& shuffle =
        whole.add_stage<sort_stage<K, V, Order>>(ending_in_shuffle(input, where_, "shuffle: by key range"),
                                                 static_cast<const map_side&>(*sides[0]), rule, partitions);
    layout shape{partitions, {}, {where_.describe()}, {&shuffle}};
    if constexpr (Output == sort_output::pairs && sorts_equals_together<Order, K>)
      shape.partitioner = placement{partitions, rule};
    return {nested(std::move(shape)),
            std::make_shared<range_walk::source>(range_walk::source{&shuffle, &rule->dealt})};
  }

  std::unique_ptr<block_cursor<record>> open(task& work, std::int64_t partition) const override {
    return std::make_unique<merging_cursor<merger, range_walk>>(
        work.whole->state_of<range_walk::source>(*this), order_, work, partition);
  }

 private:
  origin where_;
  Order order_;
  std::optional<std::int64_t> partitions_;
};

template <sort_output Output, class P, class Order>
auto sort_pairs(P input, origin where, Order order, std::optional<std::int64_t> partitions) {
  using K = key_of<P>;
  using V = value_of<P>;
  auto comparator = detail::order_for<K>(std::move(order));
  return make_erased<sort_node<Output, K, V, decltype(comparator)>, stage_count<P> + 1>(
      where, make_map_side<sampling_writer<K, V>>(std::move(input)), std::move(comparator),
      checked_partitions(where.name, partitions));
}

struct make_sort_by_key {
  template <comparator_like Order>
  auto operator()(Order order, std::optional<std::int64_t> partitions = {},
                  std::source_location where = std::source_location::current()) const {
    return step{[order = detail::hold(std::move(order)), partitions, where]<class P>(P input) mutable {
      STAGEFUSE_NEEDS("sortByKey", pairs<P>)
      STAGEFUSE_NEEDS("sortByKey", ownable<reference_t<P>>)
      STAGEFUSE_NEEDS("sortByKey", ordered<decltype(order), key_of<P>>)
      return detail::sort_pairs<sort_output::pairs>(std::move(input), {"sortByKey", where}, std::move(order),
                                                    partitions);
    }};
  }

  auto operator()(count_like auto partitions,
                  std::source_location where = std::source_location::current()) const {
    return (*this)(std::less{}, static_cast<std::int64_t>(partitions), where);
  }

  auto operator()(std::source_location where = std::source_location::current()) const {
    return (*this)(std::less{}, std::nullopt, where);
  }
};

}  // namespace detail

/// Wide. `sortByKey([order][, partitions])`: the pairs in key order, across all partitions. The result has a
/// partitioner of key ranges.
inline constexpr detail::bare<detail::make_sort_by_key> sortByKey;

/// Wide. The records in the order of `key(record)`, across all partitions.
template <class F, detail::comparator_like Order = std::less<>>
auto sortBy(F key, Order order = {}, std::optional<std::int64_t> partitions = {},
            std::source_location where = std::source_location::current()) {
  return detail::step{[f = detail::hold(std::move(key)), order = detail::hold(std::move(order)), partitions,
                       where]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("sortBy", callable<decltype(f), detail::read_only_t<detail::reference_t<P>>>)
    STAGEFUSE_NEEDS("sortBy", ownable<detail::reference_t<P>>)
    STAGEFUSE_NEEDS("sortBy", ownable<detail::read_only_t<detail::key_result_t<P, decltype(f)>>>)
    STAGEFUSE_NEEDS("sortBy", ordered<decltype(order), detail::owned_t<detail::key_result_t<P, decltype(f)>>>)
    return detail::sort_pairs<detail::sort_output::values>(detail::keyed_by(std::move(input), std::move(f)),
                                                           {"sortBy", where}, std::move(order), partitions);
  }};
}

template <class F>
auto sortBy(F key, detail::count_like auto partitions,
            std::source_location where = std::source_location::current()) {
  return stagefuse::sortBy(std::move(key), std::less{}, static_cast<std::int64_t>(partitions), where);
}

/// Wide. As `partitionBy(n)`, with each partition then sorted by key.
template <detail::partitioning N, detail::comparator_like Order = std::less<>>
auto repartitionAndSortWithinPartitions(N n, Order order = {},
                                        std::source_location where = std::source_location::current()) {
  return detail::step{[n, order = detail::hold(std::move(order)), where]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("repartitionAndSortWithinPartitions", keyed<P>)
    STAGEFUSE_NEEDS("repartitionAndSortWithinPartitions", placing<N, detail::key_of<P>>)
    STAGEFUSE_NEEDS("repartitionAndSortWithinPartitions", ordered<decltype(order), detail::key_of<P>>)
    {
      using K = detail::key_of<P>;
      const detail::origin here{"repartitionAndSortWithinPartitions", where};
      auto comparator = detail::order_for<K>(std::move(order));
      using merger =
          detail::sorting_merger<detail::sort_output::pairs, K, detail::value_of<P>, decltype(comparator)>;
      return detail::make_wide<merger, P>(
          {.where = here, .target = detail::requested_placement<K>(here.name, n), .whole_partitions = true},
          {detail::scattered(std::move(input))}, std::move(comparator));
    }
  }};
}

}  // namespace stagefuse
