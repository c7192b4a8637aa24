#pragma once

#include <algorithm>
#include <cstdint>

namespace bench {

/// What is known of a weather station: enough for its minimum, mean and maximum.
struct readings {
  double low, high, sum;
  std::int64_t count;

  static readings of(double temperature) { return {temperature, temperature, temperature, 1}; }

  friend readings operator+(const readings& a, const readings& b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high), a.sum + b.sum, a.count + b.count};
  }
};

}  // namespace bench
