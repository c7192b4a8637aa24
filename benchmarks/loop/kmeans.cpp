// Lloyd's k-means, by hand.

#include "common/answers.hpp"
#include "common/clusters.hpp"
#include "common/inputs.hpp"

#include <cstddef>
#include <vector>

using bench::cluster;
using bench::point;

std::vector<point> k_means(const std::vector<point>& points) {
  std::vector<point> centres(points.begin(), points.begin() + bench::cluster_count);
  for (int round = 0; round < bench::kmeans_rounds; ++round) {
    std::vector<cluster> clusters(centres.size());
    for (const point& p : points) {
      cluster& members = clusters[bench::nearest(centres, p)];
      members = members + cluster{p, 1};
    }
    for (std::size_t index = 0; index < centres.size(); ++index) {
      if (clusters[index].size > 0) centres[index] = clusters[index].mean();
    }
  }
  return centres;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto points = bench::read_array<point>(self.input("points.f64"));
    self.measure([&] { return k_means(points); }, bench::answer::of_points);
  });
}
