#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <source_location>
#include <vector>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/dataset.hpp>
#include <stagefuse/core/range_source.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/context.hpp>

namespace stagefuse {
namespace detail {

template <class Range>
inline constexpr bool named_vector = false;
template <std::copyable T>
inline constexpr bool named_vector<std::vector<T>&> = true;
template <std::copyable T>
inline constexpr bool named_vector<const std::vector<T>&> = true;

}  // namespace detail

/// A range's elements, in order. Of n items in p partitions, partition i holds [i*n/p, (i+1)*n/p). A
/// container is copied or moved, and a view is borrowed; to borrow a container, pipe from it directly.
template <detail::any_range Range>
auto parallelize(const context& ctx, Range&& range, std::optional<std::int64_t> partitions = {},
                 std::source_location where = std::source_location::current()) {
  using plain = std::remove_cvref_t<Range>;
  if constexpr (std::is_array_v<plain> || detail::is_instance<plain, std::initializer_list>) {
    return stagefuse::parallelize(ctx, std::vector(std::begin(range), std::end(range)), partitions, where);
  } else if constexpr (!detail::any_view<plain> &&
                       detail::holds<detail::element_t<plain&>, const char*, char*>) {
    // As strings: a function that asked for one would get a temporary, and a view that it returned would
    // dangle.
    return stagefuse::parallelize(
        ctx, detail::own_elements<std::vector<detail::owned_t<detail::element_t<plain&>>>>(range), partitions,
        where);
  } else if constexpr (detail::named_vector<Range>) {
    // One thread makes the copy, and on small pages most of its time would go on faults.
    plain copy = detail::vector_with_room_for<typename plain::value_type>(range.size());
    copy.assign(range.begin(), range.end());
    return stagefuse::parallelize(ctx, std::move(copy), partitions, where);
  } else {
    // A view that cannot be copied, such as a generator, is borrowed from its variable.
    using held =
        std::conditional_t<detail::any_view<plain> && !std::is_copy_constructible_v<plain>, Range, plain>;
    return detail::make_pipeline<detail::range_source<held>>(
        ctx.state(), detail::origin{"parallelize", where}, std::forward<Range>(range), partitions);
  }
}

template <detail::any_range Range>
auto parallelize(Range&& range, std::optional<std::int64_t> partitions = {},
                 std::source_location where = std::source_location::current()) {
  return stagefuse::parallelize(default_context(), std::forward<Range>(range), partitions, where);
}

template <class T>
auto parallelize(const context& ctx, std::initializer_list<T> items,
                 std::optional<std::int64_t> partitions = {},
                 std::source_location where = std::source_location::current()) {
  return stagefuse::parallelize(ctx, std::vector<T>(items), partitions, where);
}

template <class T>
auto parallelize(std::initializer_list<T> items, std::optional<std::int64_t> partitions = {},
                 std::source_location where = std::source_location::current()) {
  return stagefuse::parallelize(default_context(), items, partitions, where);
}

/// No records and no partitions.
template <class T>
dataset<T> emptyDataset(const context& ctx) {
  return dataset<T>(detail::make_block_node<detail::no_partitions<T>>(ctx.state()));
}

/// Like a plain range, this adopts the context of whatever it is combined with.
template <class T>
dataset<T> emptyDataset() {
  return {};
}

}  // namespace stagefuse
