#pragma once

#include <memory>
#include <optional>
#include <source_location>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/shuffle/exchange.hpp>
#include <stagefuse/shuffle/key_groups.hpp>
#include <stagefuse/shuffle/keying.hpp>

namespace stagefuse {
namespace detail {

/// Gathers a dataset into one bucket, and indexes it for every task of a later stage to read.
template <class K, class W>
class broadcast_stage final : public shuffle_stage {
 public:
  broadcast_stage(layout tasks, const map_side& side) : shuffle_stage(std::move(tasks), side, {}) {}

  void run(stage_run& tasks) override {
    cluster* const peers = tasks.peers();
    claims.clear();
    for (std::int64_t rank = 0; peers != nullptr && rank < peers->ranks; ++rank) claims.push_back({0, rank});
    shuffle_stage::run(tasks);
    std::uint64_t records = records_;
    if (peers != nullptr) peers->add_up({&records, 1});
    tasks.resume([&](task& work) {
      const bucket all = output()[0];
      constexpr std::size_t index_bytes_per_record = 48;
      const std::size_t bytes = all.bytes() + records * index_bytes_per_record;
      // Tried at full size, and then lowered, since the pages themselves are counted wherever they are held.
      charge_.emplace(*work.budget).set_pinned(bytes, "the other side of broadcastJoin", "use join");
      charge_->set_pinned(bytes - all.bytes(), {}, {});
      groups_.emplace(work).load({&all, 1}, work);
    });
  }

  void release() noexcept override {
    groups_.reset();
    charge_.reset();
    shuffle_stage::release();
  }

  template <class Key>
  STAGEFUSE_INLINE value_positions values_of(const Key& key) const {
    if (!groups_) return {};
    const std::size_t group = groups_->find(key_form<K>::probe(key));
    return group == groups_->none ? value_positions() : groups_->values(group);
  }

 private:
  std::optional<key_groups<K, W>> groups_;
  std::optional<memory_charge> charge_;
};

template <class P, class W, int OtherStages>
class broadcast_join_source final : public node {
  using table = broadcast_stage<key_of<P>, W>;
  using both = pair_of<value_reference_t<P>, W>;
  using output = pair_of<key_reference_t<P>, both>;

 public:
  using node_type = broadcast_join_source;
  using reference = output&&;
  static constexpr int stages = stage_count<P> + OtherStages;

  broadcast_join_source(P input, node_ptr other, origin where)
      : node({input.source(), std::move(other)}), input_(std::move(input)), where_(where) {}

  planned prepare(plan& whole, std::span<const node_ptr> parents) const override {
    auto& gathered = whole.add_stage<table>(
        ending_in_shuffle(whole.layout_of(*parents[1]), where_, "broadcast: every task needs all of it"),
        static_cast<const map_side&>(*parents[1]));
    layout shape = input_.layout_in(whole);
    shape.inputs.push_back(&gathered);
    shape.operators.push_back(where_.describe());
    return {std::move(shape), std::make_shared<const table*>(&gathered)};
  }

  class cursor {
   public:
    cursor(const broadcast_join_source& source, task& work, std::int64_t partition)
        : task_(&work),
          other_(work.whole->state_of<const table*>(source)),
          records_(source.input_, work, partition) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      return records_.next([&](const auto& record) {
        constexpr std::size_t many = 64;
        const value_positions partners = other_->values_of(record.first);
        if (partners.size() > many) task_->poll();
        for (const std::byte* partner : partners) {
          if (!sink(output(record.first, both(record.second, detail::value_at<W>(partner))))) return false;
        }
        return true;
      });
    }

   private:
    task* task_;
    const table* other_;
    cursor_t<P> records_;
  };

 private:
  P input_;
  origin where_;
};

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
        return detail::make_pipeline<detail::broadcast_join_source<P, detail::value_of<Q>, stage_count<Q>>>(
            std::move(input), detail::scattered(std::move(right)), detail::origin{"broadcastJoin", where});
      }};
}

}  // namespace stagefuse
