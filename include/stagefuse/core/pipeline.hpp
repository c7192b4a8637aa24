#pragma once

// A pipeline is a source and a flat tuple of narrow operators. Records are pushed:
//
// - A sink takes one record and returns whether it wants more. sink.hpp has the rest.
// - An operator has `reference`, the type that it pushes (`T&&` or `const T&`); `describe(layout&)`; and
//   `operator()(record, next)`, which pushes any number of records into the sink `next` and returns whether
//   to go on. It may have `start(partition, partitions)` or `start_in(node, plan, partition)`, and derives
//   from `one_for_one` if it is that. Each task works on its own copy.
// - A source has `reference`, `stages`, `node_type` and a `cursor`, built from (node, task, partition), whose
//   `next(sink)` pushes the partition's next block of records. If planning measures it, it also has
//   `first_index_of(plan, partition)`.
//
// A task folds the operators into one sink, so the compiler sees a single loop per stage.

#include <cstdint>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include <boost/hana/append.hpp>
#include <boost/hana/fold_right.hpp>
#include <boost/hana/for_each.hpp>
#include <boost/hana/tuple.hpp>

#include <stagefuse/core/lineage.hpp>
#include <stagefuse/core/plan.hpp>
#include <stagefuse/core/sink.hpp>
#include <stagefuse/core/task.hpp>

namespace stagefuse {
namespace detail {

/// How a call of `next` ended. A cursor is not called again unless it said `more`.
enum class progress : std::uint8_t { more, finished, stopped };

template <class Operator, class Next>
struct link {
  Operator* step;
  Next next;

  template <class R>
  STAGEFUSE_INLINE bool operator()(R&& record) {
    return (*step)(std::forward<R>(record), next);
  }
};

/// Ends a chain. It gives the sink exactly `Reference`, and lets one that never stops return nothing.
template <class Reference, class Sink>
struct last_link {
  Sink* sink;

  STAGEFUSE_INLINE bool operator()(Reference record) { return push(static_cast<Reference>(record)); }

  template <pair_in_parts Parts>
    requires std::is_base_of_v<parts_sink, Sink>
  STAGEFUSE_INLINE bool operator()(Parts&& record) {
    return push(std::forward<Parts>(record));
  }

  bool take_block(block_of<Reference> block)
    requires takes_blocks<Sink, Reference>
  {
    return sink->take_block(block);
  }

  template <class R>
  STAGEFUSE_INLINE bool push(R&& record) {
    if constexpr (std::is_void_v<decltype((*sink)(std::forward<R>(record)))>) {
      (*sink)(std::forward<R>(record));
      return true;
    } else {
      return (*sink)(std::forward<R>(record));
    }
  }
};

template <class Operator, class Next>
inline constexpr bool stalls_reading<link<Operator, Next>> = stalls_reading<Next>;
template <class Reference, class Sink>
inline constexpr bool stalls_reading<last_link<Reference, Sink>> = stalls_reading<Sink>;

/// A base for operators that push exactly one record for each that they get.
struct one_for_one {};

struct make_link {
  template <class Operator, class Next>
  STAGEFUSE_INLINE link<Operator, Next> operator()(Operator& step, Next next) const {
    return {&step, next};
  }
};

template <class... Ts>
using last_t = std::tuple_element_t<sizeof...(Ts) - 1, std::tuple<Ts...>>;

}  // namespace detail

/// A lazy description of a dataset, made by `|`. Nothing runs until an action is applied to it.
template <class Source, class... Operators>
class [[nodiscard("a pipeline does nothing until it is given an action, such as collect")]] pipeline {
 public:
  using source_type = Source;
  using reference = typename detail::last_t<Source, Operators...>::reference;

  explicit pipeline(std::shared_ptr<const typename Source::node_type> source,
                    boost::hana::tuple<Operators...> operators = {})
      : source_(std::move(source)), operators_(std::move(operators)) {}

  template <class Operator>
  pipeline<Source, Operators..., Operator> then(Operator step) && {
    return pipeline<Source, Operators..., Operator>(
        std::move(source_), boost::hana::append(std::move(operators_), std::move(step)));
  }

  const std::shared_ptr<const typename Source::node_type>& source() const noexcept { return source_; }

  detail::layout layout_in(const detail::plan& whole) const {
    detail::layout shape = whole.layout_of(*source_);
    boost::hana::for_each(operators_, [&](const auto& step) { step.describe(shape); });
    return shape;
  }

  std::int64_t partitions_in(const detail::plan& whole) const { return whole.layout_of(*source_).partitions; }

  class cursor {
   public:
    cursor(const pipeline& input, detail::task& work, std::int64_t partition)
        : task_(&work), source_(*input.source_, work, partition), operators_(input.operators_) {
      boost::hana::for_each(operators_, [&](auto& step) {
        if constexpr (requires { step.start(partition, partition); }) {
          step.start(partition, input.partitions_in(*work.whole));
        } else if constexpr (requires { step.start_in(*input.source_, *work.whole, partition); }) {
          step.start_in(*input.source_, *work.whole, partition);
        }
      });
    }

    template <class Sink>
    STAGEFUSE_INLINE detail::progress next(Sink&& sink) {
      task_->poll();
      auto fused = boost::hana::fold_right(operators_,
                                           detail::last_link<reference, std::remove_reference_t<Sink>>{&sink},
                                           detail::make_link{});
      return source_.next(fused);
    }

    /// Pushes all that is left, or until the sink stops.
    template <class Sink>
    STAGEFUSE_INLINE void drain(Sink&& sink) {
      while (next(sink) == detail::progress::more) {
      }
    }

   private:
    detail::task* task_;
    typename Source::cursor source_;
    boost::hana::tuple<Operators...> operators_;
  };

 private:
  std::shared_ptr<const typename Source::node_type> source_;
  boost::hana::tuple<Operators...> operators_;
};

/// The number of stages that a pipeline's type shows. Planning may remove some, and a `dataset` hides its
/// own.
template <class Pipeline>
inline constexpr int stage_count = std::remove_cvref_t<Pipeline>::source_type::stages;

namespace detail {

template <class P>
using cursor_t = typename P::cursor;

/// Whether planning knows how many records each partition has.
template <class P>
inline constexpr bool is_measured = false;
template <class Source, class... Operators>
  requires requires(const Source& source, const plan& whole) { source.first_index_of(whole, 0); }
inline constexpr bool is_measured<pipeline<Source, Operators...>> =
    (std::is_base_of_v<one_for_one, Operators> && ...);

template <class Source, class... Args>
pipeline<Source> make_pipeline(Args&&... args) {
  return pipeline<Source>(std::shared_ptr<const typename Source::node_type>(
      std::make_unique<typename Source::node_type>(std::forward<Args>(args)...)));
}

}  // namespace detail
}  // namespace stagefuse
