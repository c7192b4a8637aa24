#pragma once

// operator| and what may stand on each side of it.

#include <source_location>
#include <type_traits>
#include <utility>

#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/core/range_source.hpp>
#include <stagefuse/core/require.hpp>

namespace stagefuse::detail {

/// An operator or action waiting for its input. `apply` takes a pipeline and is called once, so it may move
/// from its captures.
template <class Apply>
struct [[nodiscard("an operator does nothing until it is piped to, as in source | map(f) | collect")]] step {
  Apply apply;
};

template <class Apply>
step(Apply) -> step<Apply>;

/// An operator that needs no argument: `Make` is its call operator, and piping to it calls that with none.
template <class Make>
struct bare : Make {};

// With no parentheses there is no call to take the user's file and line from, and ours would mislead.
template <class Make>
auto without_arguments(bare<Make> make) {
  if constexpr (requires { make(std::source_location{}); })
    return make(std::source_location{});
  else
    return make();
}

template <class T>
concept step_like = is_instance<T, step> || is_instance<T, bare>;

template <class Source, class... Operators>
pipeline<Source, Operators...> as_pipeline(pipeline<Source, Operators...> input) {
  return input;
}

/// As with views, an lvalue container is borrowed and an rvalue is owned.
template <any_range Range>
auto as_pipeline(Range&& range) {
  using plain = std::remove_cvref_t<Range>;
  using held = std::conditional_t<any_view<plain> && std::is_copy_constructible_v<plain>, plain, Range>;
  return make_pipeline<range_source<held>>(nullptr, origin{"parallelize"}, std::forward<Range>(range),
                                           std::nullopt);
}

template <class T>
concept pipeline_like = requires { typename std::remove_cvref_t<T>::source_type::node_type; };

/// A pipeline, a dataset or any range.
template <class T>
concept source_like = pipeline_like<T> || (!step_like<std::remove_cvref_t<T>> && any_range<T>);

template <source_like Input, step_like Step>
// NOLINTNEXTLINE(performance-unnecessary-value-param): most steps move from themselves
auto operator|(Input&& input, [[maybe_unused]] Step next) {
  if constexpr (std::same_as<std::remove_cvref_t<Input>, misuse>) {
    return misuse{};
  } else if constexpr (is_instance<Step, bare>) {
    return detail::without_arguments(next).apply(detail::as_pipeline(std::forward<Input>(input)));
  } else {
    return next.apply(detail::as_pipeline(std::forward<Input>(input)));
  }
}

/// Operators compose without a source, into a fragment that can be used many times.
template <step_like First, step_like Second>
auto operator|(First first, Second second) {
  return step{[first = std::move(first), second = std::move(second)](auto input) mutable {
    return std::move(input) | std::move(first) | std::move(second);
  }};
}

}  // namespace stagefuse::detail
