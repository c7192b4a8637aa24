#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <stagefuse/core/step.hpp>

namespace stagefuse {
namespace detail {

template <class P>
class coalescing_source final : public node {
 public:
  using node_type = coalescing_source;
  using reference = reference_t<P>;
  static constexpr int stages = stage_count<P>;

  coalescing_source(P input, std::int64_t most)
      : node({input.source()}), input_(std::move(input)), most_(most) {}

  planned prepare(plan& whole, std::span<const node_ptr>) const override {
    layout shape = input_.layout_in(whole);
    shape.partitions = std::min(shape.partitions, most_);
    shape.add_rekeying_operator("coalesce");
    return {std::move(shape)};
  }

  partition_range reads(const plan& whole, std::size_t, std::int64_t partition) const override {
    const auto before = static_cast<std::uint64_t>(input_.partitions_in(whole));
    const std::int64_t after = whole.layout_of(*this).partitions;
    return {static_cast<std::int64_t>(slice_start(before, partition, after)),
            static_cast<std::int64_t>(slice_start(before, partition + 1, after))};
  }

  class cursor {
   public:
    cursor(const coalescing_source& source, task& work, std::int64_t partition)
        : input_(&source.input_), task_(&work), unread_(source.reads(*work.whole, 0, partition)) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      if (!current_) current_ = std::make_unique<cursor_t<P>>(*input_, *task_, unread_.first++);
      const progress state = current_->next(sink);
      if (state != progress::finished || unread_.size() == 0) return state;
      current_.reset();
      return progress::more;
    }

   private:
    const P* input_;
    task* task_;
    partition_range unread_;
    std::unique_ptr<cursor_t<P>> current_;  // in an optional, GCC would warn that it may be uninitialised
  };

 private:
  P input_;
  std::int64_t most_;
};

}  // namespace detail

/// Narrow. Joins neighbouring partitions, in order, until there are at most `partitions`. The whole stage
/// then runs as that many tasks; `repartition` does not narrow it. Forgets the partitioner.
inline auto coalesce(std::int64_t partitions) {
  return detail::step{[most = detail::checked_partitions("coalesce", partitions)]<class P>(P input) {
    return detail::make_pipeline<detail::coalescing_source<P>>(std::move(input), most);
  }};
}

}  // namespace stagefuse
