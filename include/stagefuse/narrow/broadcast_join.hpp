#pragma once

#include <bit>
#include <memory>
#include <optional>
#include <source_location>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/shuffle/broadcast_table.hpp>
#include <stagefuse/shuffle/exchange.hpp>
#include <stagefuse/shuffle/keying.hpp>

namespace stagefuse {
namespace detail {

/// Scatters a dataset into about a bucket for each task, and then has the tasks index one each, for every
/// task of a later stage to read.
template <class K, class W>
class broadcast_stage final : public shuffle_stage {
 public:
  using table = broadcast_table<K, W>;

  broadcast_stage(layout tasks, const map_side& side, routing route)
      : shuffle_stage(std::move(tasks), side, route), buckets_(route.buckets()) {}

  void run(stage_run& tasks) override {
    cluster* const peers = tasks.peers();
    claims.clear();
    for (std::int64_t rank = 0; peers != nullptr && rank < peers->ranks; ++rank) claims.push_back({0, rank});
    shuffle_stage::run(tasks);
    std::uint64_t records = records_;
    if (peers != nullptr) peers->add_up({&records, 1});

    std::size_t bytes = 0;
    for (std::size_t i = 0; i < buckets_; ++i) bytes += output()[i].bytes();
    for (std::size_t i = 0; i < buckets_; ++i) tables_.emplace_back();
    const auto build_every = [&](std::size_t stride, std::size_t start, task& work) {
      for (std::size_t i = start; i < buckets_; i += stride) {
        const double share = static_cast<double>(output()[i].bytes()) / static_cast<double>(bytes + 1);
        tables_[i].build(output()[i], static_cast<std::size_t>(share * static_cast<double>(records)), work);
      }
    };
    tasks.resume([&](task& work) {
      charge_.emplace(*work.budget)
          .set_pinned(records * table::bytes_per_record + (may_own_heap<std::pair<K, W>> ? bytes : 0),
                      "the other side of broadcastJoin", "use join");
    });
    constexpr std::size_t worth_a_pass = std::size_t{64} << 10;
    if (bytes >= worth_a_pass)
      tasks.run(
          [&](task& work) { build_every(tasks.own().size(), work.index - tasks.own().front().index, work); });
    tasks.resume([&](task& work) { build_every(1, 0, work); });  // a rank may have had no task
    shuffle_stage::release();
  }

  void release() noexcept override {
    tables_.clear();
    charge_.reset();
    shuffle_stage::release();
  }

  /// A power of two of them.
  std::span<const table> tables() const noexcept { return tables_.span(); }

 private:
  std::size_t buckets_;
  buffer<table> tables_;
  std::optional<memory_charge> charge_;
};

template <bool KeepsLeft, class P, class W, int OtherStages>
class broadcast_join_source final : public node {
  using form = key_form<key_of<P>>;
  using gathering = broadcast_stage<key_of<P>, W>;
  using table = typename gathering::table;
  using both = pair_of<value_reference_t<P>, std::conditional_t<KeepsLeft, std::optional<W>, W>>;
  using output = pair_of<key_reference_t<P>, both>;

 public:
  using node_type = broadcast_join_source;
  using reference = output&&;
  static constexpr int stages = stage_count<P> + OtherStages;

  broadcast_join_source(P input, node_ptr other, origin where)
      : node({input.source(), std::move(other)}), input_(std::move(input)), where_(where) {}

  planned prepare(plan& whole, std::span<const node_ptr> parents) const override {
    const layout& other = whole.layout_of(*parents[1]);
    const routing route{
        1, std::bit_floor(static_cast<std::size_t>(std::clamp<std::int64_t>(other.partitions, 1, 64)))};
    auto& gathered =
        whole.add_stage<gathering>(ending_in_shuffle(other, where_, "broadcast: every task needs all of it"),
                                   static_cast<const map_side&>(*parents[1]), route);
    layout shape = input_.layout_in(whole);
    shape.inputs.push_back(&gathered);
    shape.operators.push_back(where_.describe());
    return {std::move(shape), std::make_shared<const gathering*>(&gathered)};
  }

  class cursor {
   public:
    cursor(const broadcast_join_source& source, task& work, std::int64_t partition)
        : task_(&work),
          tables_(work.whole->state_of<const gathering*>(source)->tables()),
          records_(source.input_, work, partition) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      const bool mostly_misses = std::exchange(match_surplus_, 0) <= 0;
      return records_.next(matcher<Sink>{{}, {}, this, &sink, tables_, mostly_misses});
    }

   private:
    using partner = typename table::partner;

    template <class Sink>
    struct matcher : scattering_sink, parts_sink {
      template <class Pair>
      STAGEFUSE_INLINE bool operator()(const Pair& record) const {
        const auto& key = form::probe(record.first);
        const std::uint64_t hash = form::hash(key);
        const table& other = tables[routing::bucket_among(hash, tables.size())];
        const partner* match = !sifts || other.may_have(hash) ? other.first(key, hash) : nullptr;
        owner->match_surplus_ += match != nullptr ? 1 : -1;
        if (!KeepsLeft && match == nullptr) return true;
        // There is one call of the sink, since each would be a copy of all the rest of the stage.
        for (std::size_t pushed = 1;; ++pushed) {
          if (!(*sink)(detail::in_parts<output>(
                  std::as_const(record.first),
                  detail::in_parts<both>(std::as_const(record.second), other_value(match))))) {
            return false;
          }
          if (match == nullptr || match->next == nullptr) [[likely]]
            return true;
          match = match->next;
          if (pushed % 64 == 0) owner->task_->poll();
        }
      }

      cursor* owner;
      Sink* sink;
      std::span<const table> tables;
      bool sifts;
    };

    STAGEFUSE_INLINE static decltype(auto) other_value(const partner* match) {
      if constexpr (KeepsLeft)
        return match != nullptr ? std::optional<W>(std::in_place, match->value) : std::nullopt;
      else
        return (match->value);
    }

    task* task_;
    std::span<const table> tables_;
    cursor_t<P> records_;
    std::int64_t match_surplus_ = 0;  // over misses, in the present block
  };

 private:
  P input_;
  origin where_;
};

template <bool KeepsLeft, class P, class Q>
auto join_by_broadcast(P left, Q right, origin where) {
  return make_pipeline<broadcast_join_source<KeepsLeft, P, value_of<Q>, stage_count<Q>>>(
      std::move(left), detail::scattered(std::move(right)), where);
}

}  // namespace detail

/// Narrow. The same records as `join`, without shuffling the input: all of `other` is held in memory, and
/// each task looks its records up there. It keeps the input's order and partitioner, and a hot key costs it
/// nothing.
template <detail::source_like Other>
auto broadcastJoin(Other&& other, std::source_location where = std::source_location::current()) {
  return detail::step{
      [right = detail::as_pipeline(std::forward<Other>(other)), where]<class P>(P input) mutable {
        using Q = decltype(right);
        STAGEFUSE_NEEDS("broadcastJoin", same_keys<P, Q>)
        STAGEFUSE_NEEDS("broadcastJoin", copyable<std::pair<detail::value_of<P>, detail::value_of<Q>>>)
        return detail::join_by_broadcast<false>(std::move(input), std::move(right), {"broadcastJoin", where});
      }};
}

/// Narrow. The same records as `leftOuterJoin`, in the way of `broadcastJoin`.
template <detail::source_like Other>
auto broadcastLeftOuterJoin(Other&& other, std::source_location where = std::source_location::current()) {
  return detail::step{[right = detail::as_pipeline(std::forward<Other>(other)),
                       where]<class P>(P input) mutable {
    using Q = decltype(right);
    STAGEFUSE_NEEDS("broadcastLeftOuterJoin", same_keys<P, Q>)
    STAGEFUSE_NEEDS("broadcastLeftOuterJoin", copyable<std::pair<detail::value_of<P>, detail::value_of<Q>>>)
    return detail::join_by_broadcast<true>(std::move(input), std::move(right),
                                           {"broadcastLeftOuterJoin", where});
  }};
}

}  // namespace stagefuse
