#pragma once

#include <utility>

#include <stagefuse/core/footprint.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/memory_budget.hpp>
#include <stagefuse/runtime/record_store.hpp>

namespace stagefuse {
namespace detail {

template <class Left, class Right>
class cartesian_source final : public node {
  using output = pair_of<reference_t<Left>, record_t<Right>>;

 public:
  using node_type = cartesian_source;
  using reference = output&&;
  static constexpr int stages = stage_count<Left> + stage_count<Right> - 1;

  cartesian_source(Left left, Right right)
      : node({left.source(), right.source()}), left_(std::move(left)), right_(std::move(right)) {}

  planned prepare(plan& whole, std::span<const node_ptr>) const override {
    layout shape = left_.layout_in(whole);
    const layout right = right_.layout_in(whole);
    shape.absorb(right);
    shape.partitions *= right.partitions;
    if (shape.partitions != 0) checked_partitions("cartesian", shape.partitions);
    shape.add_rekeying_operator("cartesian");
    return {std::move(shape)};
  }

  partition_range reads(const plan& whole, std::size_t parent, std::int64_t partition) const override {
    const std::int64_t columns = right_.partitions_in(whole);
    const std::int64_t read = parent == 0 ? partition / columns : partition % columns;
    return {read, read + 1};
  }

  class cursor {
   public:
    cursor(const cartesian_source& source, task& work, std::int64_t partition)
        : task_(&work),
          left_(source.left_, work, source.reads(*work.whole, 0, partition).first),
          right_(*work.memory),
          charge_(*work.budget) {
      std::size_t bytes = 0;
      cursor_t<Right>(source.right_, work, source.reads(*work.whole, 1, partition).first)
          .drain([&](reference_t<Right> record) {
            bytes += sizeof(record_t<Right>) + detail::heap_bytes(record);
            charge_.grow_pinned(bytes, "a partition of the other side of cartesian",
                                "give that side more partitions");
            right_.push_back(detail::own(static_cast<reference_t<Right>>(record)));
          });
    }

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      return left_.next([&](const auto& record) {
        constexpr std::size_t many = 64;
        for (std::size_t i = 0; i < right_.blocks(); ++i) {
          const auto partners = right_.block(i);
          if (i > 0 || partners.size() > many) task_->poll();
          for (const record_t<Right>& partner : partners) {
            if (!sink(output(record, partner))) return false;
          }
        }
        return true;
      });
    }

   private:
    task* task_;
    cursor_t<Left> left_;
    record_store<record_t<Right>> right_;
    memory_charge charge_;
  };

 private:
  Left left_;
  Right right_;
};

}  // namespace detail

/// Narrow. `pair{record, other_record}` for every combination, in one partition for each pair of partitions.
/// Each task computes its two afresh and holds that of `other` in memory, so cache a side that is costly.
template <detail::source_like Other>
auto cartesian(Other&& other) {
  return detail::step{[right = detail::as_pipeline(std::forward<Other>(other))]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("cartesian",
                    copyable<detail::pair_of<detail::reference_t<P>, detail::reference_t<decltype(right)>>>)
    STAGEFUSE_NEEDS("cartesian", ownable<detail::reference_t<decltype(right)>>)
    return detail::make_pipeline<detail::cartesian_source<P, decltype(right)>>(std::move(input),
                                                                               std::move(right));
  }};
}

}  // namespace stagefuse
