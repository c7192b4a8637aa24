#pragma once

#include <cmath>
#include <cstdint>

#include <stagefuse/core/hash.hpp>

namespace stagefuse::detail {

/// Random numbers that repeat from a seed everywhere, which the standard's distributions do not.
class random_numbers {
 public:
  random_numbers() = default;
  random_numbers(std::uint64_t seed, std::int64_t partition) noexcept
      : state_(mix(seed, static_cast<std::uint64_t>(partition))) {}

  std::uint64_t next() noexcept { return mix(mix(state_ += golden_ratio)); }
  std::uint64_t below(std::uint64_t bound) noexcept { return multiply_wide(next(), bound).high; }

  /// In [0, 1).
  double uniform() noexcept { return static_cast<double>(static_cast<std::int64_t>(next() >> 11)) * 0x1p-53; }

  /// The number of arrivals within `mean`, given gaps that are exponential.
  std::int64_t poisson(double mean) noexcept {
    std::int64_t arrivals = 0;
    for (; until_arrival_ < mean; ++arrivals) until_arrival_ -= std::log(1 - uniform());
    until_arrival_ -= mean;
    return arrivals;
  }

  /// Call once before `poisson`.
  void start_arrivals() noexcept { until_arrival_ = -std::log(1 - uniform()); }

 private:
  std::uint64_t state_ = 0;
  double until_arrival_ = 0;
};

}  // namespace stagefuse::detail
