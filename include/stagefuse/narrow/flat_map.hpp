#pragma once

#include <stagefuse/core/call.hpp>
#include <stagefuse/core/range_traits.hpp>
#include <stagefuse/core/step.hpp>

namespace stagefuse {
namespace detail {

/// What a function may return in place of any number of records.
template <class R>
concept many = optional_shaped<std::remove_cvref_t<R>> || any_range<R&>;

template <class R>
struct each_of {
  using type = element_t<R>;
};
template <class R>
  requires optional_shaped<std::remove_cvref_t<R>>
struct each_of<R> {
  using type = pushed_t<decltype(*std::declval<R>())>;
};

/// How `push_each` pushes the contents of an R.
template <class R>
using each_t = typename each_of<R>::type;

template <class R, class Next>
STAGEFUSE_INLINE bool push_each(R&& records, Next&& next) {
  if constexpr (optional_shaped<std::remove_cvref_t<R>>) {
    return !records || next(*std::forward<R>(records));
  } else {
    const auto last = detail::end_of(records);
    for (auto position = detail::begin_of(records); position != last; ++position) {
      if (!next(detail::element_at<R>(position))) return false;
    }
    return true;
  }
}

template <class In, class F>
struct flat_map_operator {
  using reference = each_t<call_result_t<F, In>>;

  static void describe(layout& shape) { shape.add_rekeying_operator("flatMap"); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    return detail::push_each(detail::call(function, static_cast<In>(record)), next);
  }

  F function;
};

}  // namespace detail

/// Narrow. The elements of `function(record)`, a range or an optional, in order. Forgets the partitioner.
template <class F>
auto flatMap(F function) {
  return detail::step{[f = detail::hold(std::move(function))]<class P>(P input) mutable {
    using in = detail::reference_t<P>;
    STAGEFUSE_NEEDS("flatMap", callable<decltype(f), in>)
    STAGEFUSE_REQUIRE("flatMap", "the function must return a range or an optional; for one record, use map",
                      detail::many<detail::call_result_t<decltype(f), in>>)
    return std::move(input).then(detail::flat_map_operator<in, decltype(f)>{std::move(f)});
  }};
}

}  // namespace stagefuse
