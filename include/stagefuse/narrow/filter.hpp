#pragma once

#include <stagefuse/core/call.hpp>
#include <stagefuse/core/step.hpp>

namespace stagefuse {
namespace detail {

template <class In, class F>
struct filter_operator {
  using reference = In;

  static void describe(layout& shape) { shape.add_operator("filter"); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    if (detail::call(predicate, std::as_const(record))) return next(static_cast<In>(record));
    return true;
  }

  F predicate;
};

}  // namespace detail

/// Narrow. The records for which `predicate(record)` is true, in order. Keeps the partitioner.
template <class F>
auto filter(F predicate) {
  return detail::step{[f = detail::hold(std::move(predicate))]<class P>(P input) mutable {
    using seen = detail::read_only_t<detail::reference_t<P>>;
    STAGEFUSE_NEEDS("filter", callable<decltype(f), seen>)
    STAGEFUSE_REQUIRE("filter", "the function must say whether to keep the record; return a bool",
                      std::is_constructible_v<bool, detail::call_result_t<decltype(f), seen>>)
    return std::move(input).then(detail::filter_operator<detail::reference_t<P>, decltype(f)>{std::move(f)});
  }};
}

}  // namespace stagefuse
