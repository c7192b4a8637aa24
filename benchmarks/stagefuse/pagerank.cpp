// Ten rounds of PageRank, in the form that Spark's own example has.

#include "common/answers.hpp"
#include "common/inputs.hpp"
#include "common/jobs.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

namespace sf = stagefuse;

using page = std::int64_t;

auto page_rank(const bench::pairs<page>& edges) {
  const auto shares = [](const std::vector<page>& targets, double rank) {
    const double share = rank / static_cast<double>(targets.size());
    return targets | std::views::transform([share](page target) { return std::pair{target, share}; });
  };
  const auto links = edges | sf::groupByKey() | sf::cache;
  sf::dataset<std::pair<page, double>> ranks =
      links | sf::mapValues([](const std::vector<page>&) { return 1.0; });
  for (int round = 0; round < 10; ++round) {
    ranks = links | sf::join(ranks) | sf::values | sf::flatMap(shares) | sf::reduceByKey(std::plus{}) |
            sf::mapValues([](double received) { return 0.15 + 0.85 * received; });
  }
  return ranks;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto edges = bench::read_pairs(self, "left");
    bench::measure_collect(self, [&] { return page_rank(edges); }, bench::answer::of_ranks);
  });
}
