#pragma once

#include <string>
#include <utility>

#include <stagefuse/core/step.hpp>

namespace stagefuse {
namespace detail {

template <class In>
struct naming_operator : one_for_one {
  using reference = In;

  void describe(layout& shape) const { shape.operators.push_back({"named", text, {}, 0}); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    return next(static_cast<In>(record));
  }

  std::string text;
};

}  // namespace detail

/// Narrow. Changes nothing, and names its stage in reports. A job takes the last name that it passes.
inline auto named(std::string text) {
  return detail::step{[text = std::move(text)]<class P>(P input) {
    return std::move(input).then(detail::naming_operator<detail::reference_t<P>>{{}, text});
  }};
}

}  // namespace stagefuse
