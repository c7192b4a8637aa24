#pragma once

#include <stagefuse/core/call.hpp>
#include <stagefuse/core/step.hpp>

namespace stagefuse {
namespace detail {

template <class In, class F>
struct map_operator : one_for_one {
  using reference = pushed_t<call_result_t<F, In>>;

  static void describe(layout& shape) { shape.add_rekeying_operator("map"); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    return next(detail::call(function, static_cast<In>(record)));
  }

  F function;
};

}  // namespace detail

/// Narrow. `function(record)` for each record, in order. Forgets the partitioner.
template <class F>
auto map(F function) {
  return detail::step{[f = detail::hold(std::move(function))]<class P>(P input) mutable {
    using in = detail::reference_t<P>;
    STAGEFUSE_NEEDS("map", callable<decltype(f), in>)
    STAGEFUSE_REQUIRE("map", "the function returns nothing; return the new record, or use foreach",
                      !std::is_void_v<detail::call_result_t<decltype(f), in>>)
    return std::move(input).then(detail::map_operator<in, decltype(f)>{{}, std::move(f)});
  }};
}

}  // namespace stagefuse
