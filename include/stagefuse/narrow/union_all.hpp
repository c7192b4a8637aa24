#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <stagefuse/core/step.hpp>

namespace stagefuse {
namespace detail {

template <class Left, class Right>
class union_source final : public node {
  using left_reference = reference_t<Left>;
  static constexpr bool same_spelling =
      std::same_as<std::remove_cvref_t<left_reference>, std::remove_cvref_t<reference_t<Right>>>;

 public:
  using node_type = union_source;
  using reference =
      std::conditional_t<std::same_as<left_reference, reference_t<Right>>, left_reference,
                         read_only_t<std::conditional_t<same_spelling, left_reference, record_t<Left>>>>;
  static constexpr int stages = stage_count<Left> + stage_count<Right> - 1;

  union_source(Left left, Right right)
      : node({left.source(), right.source()}), left_(std::move(left)), right_(std::move(right)) {}

  planned prepare(plan& whole, std::span<const node_ptr>) const override {
    layout shape = left_.layout_in(whole);
    const layout right = right_.layout_in(whole);
    shape.absorb(right);
    if (!shape.partitioner || shape.partitioner != right.partitioner) {
      shape.partitioner.reset();
      shape.partitions += right.partitions;
      if (shape.partitions != 0) checked_partitions("unionAll", shape.partitions);
    }
    shape.add_operator("unionAll");
    return {std::move(shape)};
  }

  partition_range reads(const plan& whole, std::size_t parent, std::int64_t partition) const override {
    const std::int64_t left_partitions = left_.partitions_in(whole);
    if (whole.layout_of(*this).partitioner) return {partition, partition + 1};
    if (parent != (partition < left_partitions ? 0 : 1)) return {};
    const std::int64_t read = parent == 0 ? partition : partition - left_partitions;
    return {read, read + 1};
  }

  class cursor {
   public:
    cursor(const union_source& source, task& work, std::int64_t partition)
        : source_(&source), task_(&work), of_right_(source.reads(*work.whole, 1, partition)) {
      if (source.reads(*work.whole, 0, partition).size() != 0)
        left_ = std::make_unique<cursor_t<Left>>(source.left_, work, partition);
    }

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      const auto pass = [&]<class R>(R&& record) {
        if constexpr (same_spelling)
          return sink(std::forward<R>(record));
        else
          return sink(detail::own(std::forward<R>(record)));
      };
      if (left_) {
        const progress state = left_->next(pass);
        if (state != progress::finished || of_right_.size() == 0) return state;
        left_.reset();
      }
      if (!right_) right_ = std::make_unique<cursor_t<Right>>(source_->right_, *task_, of_right_.first);
      return right_->next(pass);
    }

   private:
    const union_source* source_;
    task* task_;
    partition_range of_right_;  // one partition, or none
    // Not optionals, whose contents GCC would warn may be used uninitialised.
    std::unique_ptr<cursor_t<Left>> left_;
    std::unique_ptr<cursor_t<Right>> right_;
  };

 private:
  Left left_;
  Right right_;
};

}  // namespace detail

/// Narrow. The partitions of the input, then those of `other`, duplicates kept. If both have the same
/// partitioner, partitions with the same index are joined end to end instead, and the partitioner is kept.
template <detail::source_like Other>
auto unionAll(Other&& other) {
  return detail::step{[right = detail::as_pipeline(std::forward<Other>(other))]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("unionAll", same_records<P, decltype(right)>)
    return detail::make_pipeline<detail::union_source<P, decltype(right)>>(std::move(input),
                                                                           std::move(right));
  }};
}

}  // namespace stagefuse
