#pragma once

#include <memory>
#include <source_location>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/core/stream.hpp>
#include <stagefuse/shuffle/key_groups.hpp>
#include <stagefuse/shuffle/keying.hpp>
#include <stagefuse/shuffle/partitioning.hpp>
#include <stagefuse/shuffle/sorted_reader.hpp>
#include <stagefuse/shuffle/wide_node.hpp>

namespace stagefuse {
namespace detail {

/// Stands for an `order` that was left out.
struct input_order {};

/// Decodes one group's values as they are pulled.
template <class K, class V, class Order>
class group_buffer final : public stream_buffer<V> {
  static constexpr bool sorts = !std::same_as<Order, input_order>;
  using reader =
      std::conditional_t<sorts, sorted_reader<sorted_record<K, V, no_value>, Order>, value_reader<K, V>>;

 public:
  group_buffer(task& work, const Order& order) : values_(make_reader(work, order)) {}

  void open(const key_groups<K, V>& groups, std::size_t group) {
    this->restart();
    groups.open(values_, group);
  }

 private:
  static reader make_reader(task& work, [[maybe_unused]] const Order& order) {
    if constexpr (sorts)
      return reader(work, order);
    else
      return reader(work);
  }

  bool refill(record_block<V>& block) override {
    return values_.read_while([&](byte_reader& in) {
      block.emplace_back(in.read<V>());
      return block.has_room();
    });
  }

  reader values_;
};

template <class F, class K, class V>
using group_result_t = std::invoke_result_t<F&, const K&, stream<V>&>;

template <class K, class V, class F, class Order>
class group_mapping_merger {
 public:
  using record = owned_t<group_result_t<F, K, V>>;
  using parameters = std::pair<F, Order>;
  using sides = hashed_sides<0, K, V>;

  group_mapping_merger(task& work, const parameters& given)
      : task_(&work),
        function_(given.first),
        groups_(work),
        buffer_(std::make_shared<group_buffer<K, V, Order>>(work, given.second)),
        values_(buffer_) {}

  void load(std::span<const bucket> buckets) {
    groups_.load(buckets, *task_);
    next_ = 0;
  }

  bool fill(record_block<record>& block) {
    for (; next_ < groups_.size() && block.has_room(); ++next_) {
      const K key(key_form<K>::initialiser(groups_.key(next_)));
      buffer_->open(groups_, next_);
      if (values_.begin() == values_.end()) values_ = stream<V>(buffer_);  // the function moved from it
      block.emplace_back(detail::own(function_(key, values_)));
    }
    return next_ < groups_.size();
  }

 private:
  task* task_;
  F function_;
  key_groups<K, V> groups_;
  std::shared_ptr<group_buffer<K, V, Order>> buffer_;
  stream<V> values_;
  std::size_t next_ = 0;
};

}  // namespace detail

/// Wide. One record for each key: `function(key, values)`, where `values` is a `stream`, sorted stably by
/// `order` if one is given and otherwise in input order. No group is ever held as objects. Forgets the
/// partitioner.
template <class F, detail::comparator_like Order = detail::input_order,
          detail::partitioning N = detail::default_partitioning>
auto mapGroups(F function, Order order = {}, N n = {},
               std::source_location where = std::source_location::current()) {
  return detail::step{[f = detail::hold(std::move(function)), order = detail::hold(std::move(order)), n,
                       where]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("mapGroups", keyed<P>)
    STAGEFUSE_NEEDS("mapGroups", placing<N, detail::key_of<P>>)
    {
      using K = detail::key_of<P>;
      using V = detail::value_of<P>;
      STAGEFUSE_REQUIRE("mapGroups",
                        "the function must take a key and a range of its values; write it as (const Key& "
                        "key, auto&& values)",
                        std::is_invocable_v<decltype(f)&, const K&, stream<V>&>)
      STAGEFUSE_REQUIRE("mapGroups", "the function returns nothing; return one record for the group",
                        !std::is_void_v<detail::group_result_t<decltype(f), K, V>>)
      STAGEFUSE_NEEDS("mapGroups", ownable<detail::group_result_t<decltype(f), K, V>>)
      STAGEFUSE_REQUIRE("mapGroups",
                        "the order cannot compare the values; pass a comparator that takes two of them",
                        std::same_as<Order, detail::input_order> || detail::orders<decltype(order), V>)
      {
        auto comparator = detail::order_for<V>(std::move(order));
        return detail::make_wide<detail::group_mapping_merger<K, V, decltype(f), decltype(comparator)>, P>(
            {.where = {"mapGroups", where},
             .target = detail::requested_placement<K>("mapGroups", n),
             .changes_keys = true},
            {detail::scattered(std::move(input))}, {std::move(f), std::move(comparator)});
      }
    }
  }};
}

template <class F, detail::partitioning N>
auto mapGroups(F function, N n, std::source_location where = std::source_location::current()) {
  return stagefuse::mapGroups(std::move(function), detail::input_order{}, n, where);
}

}  // namespace stagefuse
