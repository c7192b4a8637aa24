#pragma once

#include <stagefuse/core/erased.hpp>
#include <stagefuse/core/step.hpp>

namespace stagefuse {
namespace detail {

/// A dataset may be a cache, which readers share, so its records are read-only unless they cannot be copied.
template <class T>
using dataset_source = erased<std::conditional_t<copyable<T>, const T&, T&&>, 1>;

template <class T>
class no_partitions final : public block_node<T> {
 public:
  using record = T;

  explicit no_partitions(context_ptr context) : block_node<T>(std::move(context)) {}

  planned prepare(plan&, std::span<const node_ptr>) const override {
    planned result;
    result.shape.add_operator("emptyDataset");
    return result;
  }

  bool identify(const plan&, fingerprint&) const override { return true; }

  std::unique_ptr<block_cursor<T>> open(task&, std::int64_t partition) const override {
    fail({"emptyDataset: there is no partition ", partition});
  }
};

template <class P>
inline constexpr bool is_bare_erased = false;
template <class Reference, int Stages>
inline constexpr bool is_bare_erased<pipeline<erased<Reference, Stages>>> = true;

template <class P>
// NOLINTNEXTLINE(performance-unnecessary-value-param): most pipelines are moved from
std::shared_ptr<const block_node<record_t<P>>> erase(P input) {
  if constexpr (is_bare_erased<P>)
    return input.source();
  else
    return make_block_node<erasing_node<P>>(std::move(input));
}

}  // namespace detail

/// Any pipeline of T, under one name: for loops, members, and functions that are not templates. It is a
/// cheap handle to a lazy pipeline, and holds no records unless it came from `cache`.
template <class T>
class [[nodiscard("a pipeline does nothing until it is given an action, such as collect")]] dataset
    : public pipeline<detail::dataset_source<detail::owned_t<T>>> {
  using record = detail::owned_t<T>;
  using base = pipeline<detail::dataset_source<record>>;

  static_assert(detail::requirement_met < std::same_as<T, record> && detail::self_contained < record >>,
                "stagefuse: dataset: keeps its records, so they cannot hold a view or pointer; use an owning "
                "type, such as std::string for std::string_view");

 public:
  /// No records and no partitions.
  dataset() : base(detail::make_block_node<detail::no_partitions<record>>(nullptr)) {}

  template <class Source, class... Operators>
    requires std::same_as<detail::record_t<pipeline<Source, Operators...>>, record>
  dataset(pipeline<Source, Operators...> input) : base(detail::erase(std::move(input))) {}

  explicit dataset(std::shared_ptr<const detail::block_node<record>> source) : base(std::move(source)) {}
};

template <class Source, class... Operators>
dataset(pipeline<Source, Operators...>) -> dataset<detail::record_t<pipeline<Source, Operators...>>>;

}  // namespace stagefuse
