#pragma once

// The arithmetic of k-means, so that stagefuse and the plain loop differ only in how they drive it.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace bench {

inline constexpr int cluster_count = 8;
inline constexpr int kmeans_rounds = 10;

struct point {
  double x, y, z;
};

struct cluster {
  point sum;
  std::int64_t size;

  point mean() const {
    const auto n = static_cast<double>(size);
    return {sum.x / n, sum.y / n, sum.z / n};
  }

  friend cluster operator+(const cluster& a, const cluster& b) {
    return {{a.sum.x + b.sum.x, a.sum.y + b.sum.y, a.sum.z + b.sum.z}, a.size + b.size};
  }
};

inline double squared_distance(const point& a, const point& b) {
  const point gap{a.x - b.x, a.y - b.y, a.z - b.z};
  return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
}

inline std::size_t nearest(const std::vector<point>& centres, const point& p) {
  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < centres.size(); ++index) {
    const double distance = squared_distance(centres[index], p);
    if (distance < least) {
      least = distance;
      best = index;
    }
  }
  return best;
}

}  // namespace bench
