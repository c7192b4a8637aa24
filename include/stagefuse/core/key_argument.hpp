#pragma once

// A key that the user passes to an operator, often as a literal of a nearby type.

#include <concepts>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/require.hpp>

namespace stagefuse::detail {

namespace needs {

template <class Argument, class K>
consteval unmet key_argument() {
  return unless(
      std::convertible_to<owned_t<Argument>, K> && !(std::floating_point<Argument> && std::integral<K>),
      unmet::key_argument);
}

}  // namespace needs

template <class K, class Argument>
K as_key([[maybe_unused]] const char* name, const Argument& argument) {
  if constexpr (std::integral<K> && std::integral<Argument>) {
    if (!std::cmp_equal(+static_cast<K>(argument), +argument))
      fail({name, ": ", argument, " is out of range for the key type"});
  }
  return static_cast<K>(argument);
}

}  // namespace stagefuse::detail
