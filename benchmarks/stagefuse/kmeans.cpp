// Lloyd's k-means, starting from the first points.

#include "common/answers.hpp"
#include "common/clusters.hpp"
#include "common/inputs.hpp"
#include "common/jobs.hpp"

#include <stagefuse/stagefuse.hpp>

#include <functional>
#include <utility>
#include <vector>

namespace sf = stagefuse;

using bench::cluster;
using bench::point;

std::vector<point> k_means(const std::vector<point>& points) {
  std::vector<point> centres = points | sf::take(bench::cluster_count);
  const auto assign = [&](const point& p) { return std::pair{bench::nearest(centres, p), cluster{p, 1}}; };
  for (int round = 0; round < bench::kmeans_rounds; ++round) {
    const auto clusters = points | sf::map(assign) | sf::reduceByKey(std::plus{}) | sf::collect;
    for (const auto& [index, members] : clusters) centres[index] = members.mean();
  }
  return centres;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto points = bench::read_array<point>(self.input("points.f64"));
    bench::measure_jobs(self, [&] { return k_means(points); }, bench::answer::of_points);
  });
}
