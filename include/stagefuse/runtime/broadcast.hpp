#pragma once

#include <memory>
#include <utility>

#include <stagefuse/core/own.hpp>

namespace stagefuse {

/// A cheap handle to a read-only value, read with `*` or `->`. Each task copies its function, captures and
/// all, so capture a large table through one of these.
template <class T>
[[nodiscard]] std::shared_ptr<const detail::owned_t<T>> broadcast(T value) {
  return std::make_shared<const detail::owned_t<T>>(detail::own(std::move(value)));
}

}  // namespace stagefuse
