#pragma once

// Operators whose function sees a whole partition, as a `stream` of owned records, and returns any range.
// That range may be a lazy view over the stream.

#include <cstdint>
#include <tuple>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/core/stream.hpp>

namespace stagefuse {
namespace detail {

template <class In, class Out>
concept same_key_type =
    pair_shaped<In> && pair_shaped<Out> && std::same_as<typename In::first_type, typename Out::first_type>;

/// Pushes the range that `function(partition, streams...)` returns.
template <class F, class First, class... Others>
class partition_function_source final : public node {
  using result = std::invoke_result_t<F&, std::int64_t, stream_of<First>&, stream_of<Others>&...>;

 public:
  using node_type = partition_function_source;
  using reference = element_t<result>;
  static constexpr int stages = (stage_count<First> + ... + (stage_count<Others> - 1));

  partition_function_source(const char* name, F function, bool keeps_partitioner, First first,
                            Others... others)
      : node({first.source(), others.source()...}),
        name_(name),
        function_(std::move(function)),
        keeps_partitioner_(keeps_partitioner && same_key_type<record_t<First>, owned_t<reference>>),
        inputs_(std::move(first), std::move(others)...) {}

  planned prepare(plan& whole, std::span<const node_ptr>) const override {
    layout shape = std::apply(
        [&](const First& first, const Others&... others) {
          layout joint = first.layout_in(whole);
          ((joint = side_by_side(name_, std::move(joint), others.layout_in(whole))), ...);
          return joint;
        },
        inputs_);
    shape.add_operator(name_);
    if (!keeps_partitioner_) shape.partitioner.reset();
    return {std::move(shape)};
  }

  class cursor {
   public:
    cursor(const partition_function_source& source, task& work, std::int64_t partition)
        : task_(&work),
          function_(source.function_),
          streams_(std::apply(
              [&](const auto&... input) { return streams{detail::open_stream(input, work, partition)...}; },
              source.inputs_)),
          output_(
              std::apply([&](auto&... input) -> result { return function_(partition, input...); }, streams_)),
          position_(detail::begin_of(output_)),
          last_(detail::end_of(output_)) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      for (std::uint64_t left = task_->source_block; left > 0; --left, ++position_) {
        if (position_ == last_) return progress::finished;
        if (!sink(detail::element_at<result>(position_))) return progress::stopped;
      }
      return progress::more;
    }

   private:
    using streams = std::tuple<stream_of<First>, stream_of<Others>...>;

    task* task_;
    F function_;
    streams streams_;
    result output_;
    iterator_t<result> position_;
    sentinel_t<result> last_;
  };

 private:
  const char* name_;
  F function_;
  bool keeps_partitioner_;
  std::tuple<First, Others...> inputs_;
};

template <class F>
struct ignoring_index {
  template <class... Streams>
  decltype(auto) operator()(std::int64_t, Streams&... streams) {
    return function(streams...);
  }

  F function;
};

template <class F, class... Args>
concept gives_range = std::is_invocable_v<F&, Args...> && any_range<std::invoke_result_t<F&, Args...>&>;

template <class Argument>
inline constexpr bool streams_heap = false;
template <class T>
inline constexpr bool streams_heap<stream<T>&> = may_own_heap<T>;

/// A container of views that is filled from a stream of strings points into records that have since gone.
template <class F, class... Args>
concept outlives_streams =
    !expiring_container<std::invoke_result_t<F&, Args...>> ||
    !holds<element_t<std::invoke_result_t<F&, Args...>>, std::string_view> || !(streams_heap<Args> || ...);

}  // namespace detail

/// Narrow. The elements of `function(records)`, called once for each partition, empty ones too. Keeps the
/// partitioner only if told that keys do not change.
template <class F>
auto mapPartitions(F function, bool preserves_partitioning = false) {
  return detail::step{
      [f = detail::hold(std::move(function)), preserves_partitioning]<class P>(P input) mutable {
        using adapted = detail::ignoring_index<decltype(f)>;
        STAGEFUSE_NEEDS("mapPartitions", ownable<detail::reference_t<P>>)
        STAGEFUSE_REQUIRE(
            "mapPartitions",
            "the function must take a range of records and return a range; write it as (auto&& records)",
            detail::gives_range<decltype(f), detail::stream_of<P>&>)
        STAGEFUSE_REQUIRE("mapPartitions",
                          "the function returns a container of string views, but a record lasts only until "
                          "the next is read; use std::string",
                          detail::outlives_streams<decltype(f), detail::stream_of<P>&>)
        return detail::make_pipeline<detail::partition_function_source<adapted, P>>(
            "mapPartitions", adapted{std::move(f)}, preserves_partitioning, std::move(input));
      }};
}

/// Narrow. As `mapPartitions`, calling `function(partition_index, records)`.
template <class F>
auto mapPartitionsWithIndex(F function, bool preserves_partitioning = false) {
  return detail::step{
      [f = detail::hold(std::move(function)), preserves_partitioning]<class P>(P input) mutable {
        STAGEFUSE_NEEDS("mapPartitionsWithIndex", ownable<detail::reference_t<P>>)
        STAGEFUSE_REQUIRE(
            "mapPartitionsWithIndex",
            "the function must take an index and a range of records and return a range; write it as "
            "(std::int64_t index, auto&& records)",
            detail::gives_range<decltype(f), std::int64_t, detail::stream_of<P>&>)
        STAGEFUSE_REQUIRE("mapPartitionsWithIndex",
                          "the function returns a container of string views, but a record lasts only until "
                          "the next is read; use std::string",
                          detail::outlives_streams<decltype(f), std::int64_t, detail::stream_of<P>&>)
        return detail::make_pipeline<detail::partition_function_source<decltype(f), P>>(
            "mapPartitionsWithIndex", std::move(f), preserves_partitioning, std::move(input));
      }};
}

/// Narrow. The elements of `function(records, other_records)` for each pair of partitions with the same
/// index.
template <detail::source_like Other, class F>
auto zipPartitions(Other&& other, F function) {
  return detail::step{[right = detail::as_pipeline(std::forward<Other>(other)),
                       f = detail::hold(std::move(function))]<class P>(P input) mutable {
    using Q = decltype(right);
    using adapted = detail::ignoring_index<decltype(f)>;
    STAGEFUSE_NEEDS("zipPartitions", ownable<detail::reference_t<P>>)
    STAGEFUSE_NEEDS("zipPartitions", ownable<detail::reference_t<Q>>)
    STAGEFUSE_REQUIRE("zipPartitions",
                      "the function must take two ranges of records and return a range; write it as (auto&& "
                      "left, auto&& right)",
                      detail::gives_range<decltype(f), detail::stream_of<P>&, detail::stream_of<Q>&>)
    STAGEFUSE_REQUIRE("zipPartitions",
                      "the function returns a container of string views, but a record lasts only until the "
                      "next is read; use std::string",
                      detail::outlives_streams<decltype(f), detail::stream_of<P>&, detail::stream_of<Q>&>)
    return detail::make_pipeline<detail::partition_function_source<adapted, P, Q>>(
        "zipPartitions", adapted{std::move(f)}, false, std::move(input), std::move(right));
  }};
}

}  // namespace stagefuse
