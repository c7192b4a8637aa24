#pragma once

#include <functional>
#include <utility>

#include <stagefuse/core/compare.hpp>
#include <stagefuse/core/key_argument.hpp>
#include <stagefuse/core/step.hpp>

namespace stagefuse {
namespace detail {

template <class In, class K>
struct key_range_operator {
  using reference = In;

  static void describe(layout& shape) { shape.add_operator("filterByRange"); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    const bool inside =
        detail::compare_keys(record.first, low) >= 0 && detail::compare_keys(record.first, high) <= 0;
    return !inside || next(static_cast<In>(record));
  }

  K low;
  K high;
};

}  // namespace detail

/// Narrow. The pairs whose key is at least `low` and at most `high`. Keeps the order and the partitioner.
template <class Low, class High>
auto filterByRange(Low low, High high) {
  return detail::step{
      [low = detail::own(std::move(low)), high = detail::own(std::move(high))]<class P>(P input) {
        STAGEFUSE_NEEDS("filterByRange", pairs<P>)
        STAGEFUSE_NEEDS("filterByRange", ordered<std::less<>, detail::key_of<P>>)
        STAGEFUSE_NEEDS("filterByRange", key_argument<Low, detail::key_of<P>>)
        STAGEFUSE_NEEDS("filterByRange", key_argument<High, detail::key_of<P>>)
        {
          using K = detail::key_of<P>;
          return std::move(input).then(detail::key_range_operator<detail::reference_t<P>, K>{
              detail::as_key<K>("filterByRange", low), detail::as_key<K>("filterByRange", high)});
        }
      }};
}

}  // namespace stagefuse
