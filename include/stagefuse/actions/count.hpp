#pragma once

#include <cstdint>

#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/action.hpp>

namespace stagefuse {
namespace detail {

struct count_records {
  template <class Cursor>
  std::int64_t operator()(Cursor& records, task&) const {
    std::int64_t total = 0;
    records.drain([&](const auto&) { ++total; });
    return total;
  }
};

struct make_count {
  auto operator()() const {
    return step{[](const auto& input) {
      std::int64_t total = 0;
      detail::run_job("count", input, count_records{}, [&](std::int64_t part) { total += part; });
      return total;
    }};
  }
};

}  // namespace detail

/// Action. The number of records, as an `int64_t`.
inline constexpr detail::bare<detail::make_count> count;

}  // namespace stagefuse
