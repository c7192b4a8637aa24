#pragma once

#include <optional>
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

  class cursor {
   public:
    cursor(const union_source& source, task& work, std::int64_t partition) : source_(&source), task_(&work) {
      const std::int64_t left_partitions = source.left_.partitions_in(*work.whole);
      if (work.whole->layout_of(source).partitioner)
        right_partition_ = partition;
      else
        right_partition_ = partition - left_partitions;
      if (partition < left_partitions) left_.emplace(source.left_, work, partition);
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
        if (state != progress::finished || right_partition_ < 0) return state;
        left_.reset();
      }
      if (!right_) right_.emplace(source_->right_, *task_, right_partition_);
      return right_->next(pass);
    }

   private:
    const union_source* source_;
    task* task_;
    std::int64_t right_partition_;  // negative if this partition has no part of the right side
    std::optional<cursor_t<Left>> left_;
    std::optional<cursor_t<Right>> right_;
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
