// Ten rounds of PageRank, by hand.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <utility>
#include <vector>

using page = std::int64_t;

auto page_rank(const bench::pairs<page>& edges) {
  boost::unordered_flat_map<page, std::vector<page>> links;
  for (const auto& [source, target] : edges) links[source].push_back(target);

  boost::unordered_flat_map<page, double> ranks;
  for (const auto& link : links) ranks[link.first] = 1;
  for (int round = 0; round < 10; ++round) {
    boost::unordered_flat_map<page, double> received(ranks.size());
    for (const auto& [source, targets] : links) {
      const double share = ranks.at(source) / static_cast<double>(targets.size());
      for (const page target : targets) received[target] += share;
    }
    for (auto& [target, rank] : received) rank = 0.15 + 0.85 * rank;
    ranks = std::move(received);
  }
  return ranks;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto edges = bench::read_pairs(self, "left");
    self.measure([&] { return page_rank(edges); }, bench::answer::of_ranks);
  });
}
