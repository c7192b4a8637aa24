#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <stagefuse/core/checksum.hpp>
#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/core/range_traits.hpp>

namespace stagefuse::detail {

/// Any range as a source. `Range` is a reference if it is borrowed. One that can be measured is cut as Spark
/// cuts a collection; one that is endless or can be read only once is streamed by the first partition.
template <class Range>
class range_source final : public node {
  using range_type = std::remove_reference_t<Range>;
  using iterator = iterator_t<range_type>;
  static constexpr bool measurable = multi_pass_range<range_type&> && !is_endless<range_type>();

  struct slices {
    std::uint64_t size = 0;
    std::vector<iterator> starts;
  };

 public:
  using node_type = range_source;
  using reference = element_t<range_type&>;
  static constexpr int stages = 1;
  static constexpr bool gives_blocks =
      measurable && std::contiguous_iterator<iterator> && std::same_as<reference, const owned_t<reference>&>;

  template <class Argument>
  range_source(context_ptr context, origin where, Argument&& range, std::optional<std::int64_t> partitions)
      : node(std::move(context)),
        where_(where),
        held_{std::forward<Argument>(range)},
        partitions_(checked_partitions(where.name, partitions)) {}

  planned prepare([[maybe_unused]] plan& whole, std::span<const node_ptr>) const override {
    planned result;
    result.shape.operators.push_back(where_.describe());
    result.shape.partitions = partitions_.value_or(1);
    result.is_pinned = !multi_pass_range<range_type&>;
    if constexpr (measurable) {
      const std::lock_guard lock(begin_mutex_);
      const auto cut = std::make_shared<slices>();
      cut->size = measure(whole);
      const std::int64_t count = partitions_.value_or(
          default_partitions(static_cast<double>(cut->size) * sizeof(std::remove_reference_t<reference>),
                             whole.settings().parallelism));
      cut->starts.reserve(static_cast<std::size_t>(count));
      cut->starts.push_back(detail::begin_of(held_.range));
      for (std::int64_t i = 1; i < count; ++i) {
        cut->starts.push_back(advanced(
            cut->starts.back(), slice_start(cut->size, i, count) - slice_start(cut->size, i - 1, count)));
      }
      result.shape.partitions = count;
      result.state = cut;
    }
    return result;
  }

  bool identify([[maybe_unused]] const plan& whole, [[maybe_unused]] fingerprint& print) const override {
    if constexpr (measurable && storable<owned_t<reference>>) {
      const std::lock_guard lock(begin_mutex_);
      walk(whole, [&](iterator& position) { print.write(detail::element_at<range_type&>(position)); });
      return true;
    }
    return false;
  }

  /// A view that computes its elements is known by its size alone. A container of our own is walked once.
  void identify_input([[maybe_unused]] const plan& whole,
                      [[maybe_unused]] fingerprint& print) const override {
    if constexpr (measurable) print.write(whole.state_of<slices>(*this).size);
    if constexpr (measurable && storable<owned_t<reference>> &&
                  (!any_view<std::remove_cv_t<range_type>> ||
                   std::is_lvalue_reference_v<decltype(*std::declval<iterator&>())>)) {
      constexpr bool may_change = std::is_reference_v<Range> || any_view<std::remove_cv_t<range_type>>;
      const std::lock_guard lock(begin_mutex_);
      if (may_change || digest_ == 0) digest_ = digest(whole);
      print.write(digest_);
    }
  }

  std::int64_t first_index_of(const plan& whole, std::int64_t partition) const
    requires measurable
  {
    const slices& cut = whole.state_of<slices>(*this);
    return static_cast<std::int64_t>(slice_start(cut.size, partition, std::ssize(cut.starts)));
  }

  class slice_cursor {
   public:
    slice_cursor(const range_source& source, task& work, std::int64_t partition)
        : slice_cursor(work.whole->state_of<slices>(source), work, partition) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      const std::uint64_t count = std::min(left_, task_->source_block);
      left_ -= count;
      task_->report.input_records += static_cast<std::int64_t>(count);
      task_->share_done = 1 - static_cast<double>(left_) * share_each_;
      iterator position = position_;
      if constexpr (gives_blocks && takes_blocks<Sink, reference>) {
        if (count != 0 && !sink.take_block({std::to_address(position), count})) return progress::stopped;
        position = advanced(position, count);
      } else if constexpr (indexed_range<range_type&>) {
        for (const iterator last = advanced(position, count); position != last; ++position) {
          if constexpr (std::contiguous_iterator<iterator> &&
                        is_worth_prefetching<std::remove_reference_t<reference>, Sink>)
            prefetch_ahead(std::to_address(position));
          if (!sink(detail::element_at<range_type&>(position))) return progress::stopped;
        }
      } else {
        for (std::uint64_t i = 0; i < count; ++i, ++position) {
          if (!sink(detail::element_at<range_type&>(position))) return progress::stopped;
        }
      }
      position_ = position;
      return left_ == 0 ? progress::finished : progress::more;
    }

   private:
    slice_cursor(const slices& cut, task& work, std::int64_t partition)
        : task_(&work),
          position_(cut.starts[static_cast<std::size_t>(partition)]),
          left_(slice_start(cut.size, partition + 1, std::ssize(cut.starts)) -
                slice_start(cut.size, partition, std::ssize(cut.starts))) {}

    task* task_;
    iterator position_;
    std::uint64_t left_;
    double share_each_ = 1 / static_cast<double>(left_ + 1);
  };

  class stream_cursor {
   public:
    stream_cursor(const range_source& source, task& work, std::int64_t partition)
        : task_(&work), range_(&source.held_.range) {
      if (partition != 0) return;
      if (!multi_pass_range<range_type&> && source.consumed_.exchange(true)) {
        fail({source.where_.name, ": this range can be read only once; add | cache to use it again"});
      }
      const std::lock_guard lock(source.begin_mutex_);
      position_ = std::make_unique<iterator>(detail::begin_of(*range_));
    }

    template <class Sink>
    progress next(Sink& sink) {
      if (!position_) return progress::finished;
      for (std::uint64_t i = 0; i < task_->source_block; ++i, ++*position_) {
        if (*position_ == detail::end_of(*range_)) return progress::finished;
        ++task_->report.input_records;
        if (!sink(detail::element_at<range_type&>(*position_))) return progress::stopped;
      }
      return progress::more;
    }

   private:
    task* task_;
    range_type* range_;
    std::unique_ptr<iterator> position_;  // null in all partitions but the first
  };

  using cursor = std::conditional_t<measurable, slice_cursor, stream_cursor>;

 private:
  static iterator advanced(iterator position, std::uint64_t count) {
    if constexpr (indexed_range<range_type&>) {
      position += static_cast<decltype(position - position)>(count);
    } else {
      for (; count > 0; --count) ++position;
    }
    return position;
  }

  /// Returns the number of elements.
  template <class Visit>
  std::uint64_t walk(const plan& whole, Visit visit) const {
    std::uint64_t size = 0;
    const auto last = detail::end_of(held_.range);
    for (iterator position = detail::begin_of(held_.range); position != last; ++position) {
      if (++size % records_per_block == 0) whole.poll();
      visit(position);
    }
    return size;
  }

  std::uint64_t digest([[maybe_unused]] const plan& whole) const {
    fingerprint print;
    if constexpr (std::contiguous_iterator<iterator> && is_plain_bytes<std::remove_cvref_t<reference>>()) {
      print.write(checksum_of(std::as_bytes(
          std::span(std::to_address(detail::begin_of(held_.range)), whole.state_of<slices>(*this).size))));
    } else {
      walk(whole, [&](iterator& position) { print.write(detail::element_at<range_type&>(position)); });
    }
    return print.value();
  }

  std::uint64_t measure([[maybe_unused]] const plan& whole) const {
    if constexpr (requires { std::size(held_.range); })
      return static_cast<std::uint64_t>(std::size(held_.range));
    else
      return walk(whole, [](iterator&) {});
  }

  struct holder {
    Range range;
  };

  origin where_;
  mutable holder held_;  // some views change when asked for their beginning, hence also the mutex
  mutable std::mutex begin_mutex_;
  mutable std::uint64_t digest_ = 0;
  mutable std::atomic<bool> consumed_ = false;
  std::optional<std::int64_t> partitions_;
};

}  // namespace stagefuse::detail
