#pragma once

#include <cstdint>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/core/stream.hpp>

namespace stagefuse {
namespace detail {

/// Pushes the left side and pulls the right.
template <class Left, class Right>
class zip_source final : public node {
  using output = pair_of<reference_t<Left>, record_t<Right>>;

 public:
  using node_type = zip_source;
  using reference = output&&;
  static constexpr int stages = stage_count<Left> + stage_count<Right> - 1;

  zip_source(Left left, Right right)
      : node({left.source(), right.source()}), left_(std::move(left)), right_(std::move(right)) {}

  planned prepare(plan& whole, std::span<const node_ptr>) const override {
    layout shape = side_by_side("zip", left_.layout_in(whole), right_.layout_in(whole));
    shape.add_rekeying_operator("zip");
    return {std::move(shape)};
  }

  class cursor {
   public:
    cursor(const zip_source& source, task& work, std::int64_t partition)
        : partition_(partition),
          left_(source.left_, work, partition),
          right_(source.right_, work, partition) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      const progress state = left_.next([&](reference_t<Left> record) {
        record_t<Right>* partner = right_.take();
        if (partner == nullptr) return ++left_over_ < most_counted;
        ++pairs_;
        return sink(output(static_cast<reference_t<Left>>(record), std::move(*partner)));
      });
      if (state == progress::finished || left_over_ >= most_counted) check_lengths();
      return state;
    }

   private:
    // The longer side is counted on for the message's sake, but it may be endless.
    static constexpr std::int64_t most_counted = 1'000'000;

    STAGEFUSE_COLD void check_lengths() {
      std::int64_t right_over = 0;
      while (right_over < most_counted && right_.take() != nullptr) ++right_over;
      if (left_over_ == right_over) return;
      fail({"zip: both sides need the same number of records in each partition, but in partition ",
            partition_, " have ", left_over_ < most_counted ? "" : "at least ", pairs_ + left_over_, " and ",
            right_over < most_counted ? "" : "at least ", pairs_ + right_over});
    }

    std::int64_t partition_;
    std::int64_t pairs_ = 0;
    std::int64_t left_over_ = 0;
    cursor_t<Left> left_;
    partition_buffer<Right> right_;
  };

 private:
  Left left_;
  Right right_;
};

}  // namespace detail

/// Narrow. `pair{record, other_record}`, by position. Both sides need the same number of partitions, and of
/// records in each.
template <detail::source_like Other>
auto zip(Other&& other) {
  return detail::step{[right = detail::as_pipeline(std::forward<Other>(other))]<class P>(P input) mutable {
    STAGEFUSE_NEEDS("zip", ownable<detail::reference_t<decltype(right)>>)
    return detail::make_pipeline<detail::zip_source<P, decltype(right)>>(std::move(input), std::move(right));
  }};
}

}  // namespace stagefuse
