#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <source_location>

#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/context.hpp>

namespace stagefuse {
namespace detail {

/// Counts in unsigned arithmetic, so that the widest ranges cannot overflow.
class counting_source final : public node {
 public:
  using node_type = counting_source;
  using reference = std::int64_t&&;
  static constexpr int stages = 1;

  counting_source(context_ptr context, origin where, std::int64_t begin, std::int64_t end, std::int64_t step,
                  std::optional<std::int64_t> partitions)
      : node(std::move(context)),
        where_(where),
        begin_(static_cast<std::uint64_t>(begin)),
        step_(static_cast<std::uint64_t>(step)),
        partitions_(checked_partitions(where.name, partitions)) {
    if (step == 0) fail({"range: the step from ", begin, " to ", end, " is 0"});
    const std::uint64_t distance = static_cast<std::uint64_t>(end) - begin_;
    if (step > 0 && begin < end) size_ = (distance - 1) / step_ + 1;
    if (step < 0 && begin > end) size_ = (0 - distance - 1) / (0 - step_) + 1;
  }

  planned prepare(plan& whole, std::span<const node_ptr>) const override {
    planned result;
    result.shape.operators.push_back(where_.describe());
    result.shape.partitions = partitions_.value_or(
        default_partitions(static_cast<double>(size_) * sizeof(std::int64_t), whole.settings().parallelism));
    return result;
  }

  bool identify(const plan&, fingerprint& print) const override {
    print.write(std::array{begin_, step_, size_});
    return true;
  }

  std::int64_t first_index_of(const plan& whole, std::int64_t partition) const {
    return static_cast<std::int64_t>(slice_start(size_, partition, whole.layout_of(*this).partitions));
  }

  class cursor {
   public:
    cursor(const counting_source& source, task& work, std::int64_t partition)
        : task_(&work), step_(source.step_) {
      const std::int64_t partitions = work.whole->layout_of(source).partitions;
      const std::uint64_t first = slice_start(source.size_, partition, partitions);
      value_ = source.begin_ + first * step_;
      left_ = slice_start(source.size_, partition + 1, partitions) - first;
    }

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      const std::uint64_t count = std::min(left_, task_->source_block);
      const std::uint64_t step = step_;
      std::uint64_t value = value_;
      left_ -= count;
      value_ += count * step;
      task_->report.input_records += static_cast<std::int64_t>(count);
      if (step == 1) {
        // One induction variable rather than two, as in the loop that a user would write.
        for (const std::uint64_t last = value_; value != last; ++value) {
          if (!sink(static_cast<std::int64_t>(value))) return progress::stopped;
        }
      } else {
        for (std::uint64_t i = 0; i < count; ++i, value += step) {
          if (!sink(static_cast<std::int64_t>(value))) return progress::stopped;
        }
      }
      return left_ == 0 ? progress::finished : progress::more;
    }

   private:
    task* task_;
    std::uint64_t step_;
    std::uint64_t value_;
    std::uint64_t left_;
  };

 private:
  origin where_;
  std::uint64_t begin_;
  std::uint64_t step_;
  std::uint64_t size_ = 0;
  std::optional<std::int64_t> partitions_;
};

}  // namespace detail

/// The integers from `begin` up to, but not including, `end`, as `int64_t`. A negative step counts down.
inline auto range(const context& ctx, std::int64_t begin, std::int64_t end, std::int64_t step = 1,
                  std::optional<std::int64_t> partitions = {},
                  std::source_location where = std::source_location::current()) {
  return detail::make_pipeline<detail::counting_source>(ctx.state(), detail::origin{"range", where}, begin,
                                                        end, step, partitions);
}

inline auto range(std::int64_t begin, std::int64_t end, std::int64_t step = 1,
                  std::optional<std::int64_t> partitions = {},
                  std::source_location where = std::source_location::current()) {
  return range(default_context(), begin, end, step, partitions, where);
}

}  // namespace stagefuse
