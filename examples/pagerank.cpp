// PageRank. The links are grouped and cached once, and keep their partitioner, so each round's join moves
// nothing: only the shares of rank are shuffled.

#include "common/graph.hpp"
#include "common/program.hpp"
#include "common/ranking.hpp"

#include <stagefuse/stagefuse.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

namespace sf = stagefuse;
using example::node;
using example::node_set;
using links_dataset = sf::dataset<std::pair<node, node_set>>;
using ranks_dataset = sf::dataset<std::pair<node, double>>;

constexpr auto usage = R"(usage: pagerank [--top N] [--rounds R] PATH...

Lists the N nodes (10) of a directed graph with the highest PageRank after R rounds (100), with damping 0.85.
The ranks add up to 1. An edge that is repeated counts once.
)";

constexpr double damping = 0.85;

/// Every node with the nodes that it links to, which may be none.
links_dataset read_links(const sf::context& ctx, const sf::paths& files) {
  using link = std::pair<node, std::optional<node>>;
  const auto both_ends = [](node from, node to) {
    return std::array{link{from, to}, link{to, std::nullopt}};
  };
  const auto targets = [](const std::vector<std::optional<node>>& ends) {
    std::vector<node> nodes;
    for (const auto& end : ends) {
      if (end) nodes.push_back(*end);
    }
    return example::to_set(std::move(nodes));
  };
  return example::read_edges(ctx, files) | sf::flatMap(both_ends) | sf::named("links")  //
         | sf::groupByKey | sf::mapValues(targets) | sf::cache;
}

/// A node's rank, divided among its targets. It sends itself 0, so as to be ranked even if nothing links to
/// it.
std::vector<std::pair<node, double>> shares(node from, const std::pair<node_set, double>& targets_and_rank) {
  const auto& [targets, rank] = targets_and_rank;
  std::vector<std::pair<node, double>> sent{{from, 0.0}};
  for (const node to : targets) sent.emplace_back(to, rank / static_cast<double>(targets.size()));
  return sent;
}

ranks_dataset ranks_of(const links_dataset& links, std::int64_t rounds) {
  const auto nodes = static_cast<double>(links | sf::count);
  if (nodes == 0) throw std::runtime_error{"the input has no edges"};

  ranks_dataset ranks = links | sf::mapValues([nodes](const node_set&) { return 1 / nodes; });
  for (std::int64_t round = 0; round < rounds; ++round) {
    const auto received = links | sf::join(ranks) | sf::flatMap(shares) | sf::named("shares")  //
                          | sf::reduceByKey(std::plus{}) | sf::cache;
    // What was lost to damping, or at nodes with no targets, is spread evenly.
    const double base = (1 - damping * (received | sf::values | sf::sum)) / nodes;
    ranks = received | sf::mapValues([base](double share) { return base + damping * share; });
  }
  return ranks;
}

void print_shuffles(const std::vector<sf::job_report>& jobs) {
  std::map<std::string, int> times;
  for (const auto& job : jobs) {
    for (const auto& stage : job.stages) {
      if (stage.kind == sf::stage_kind::shuffle_map) ++times[stage.name];
    }
  }
  std::cout << "\nShuffles in the last " << jobs.size() << " jobs\n";
  for (const auto& [name, count] : times) std::cout << name << '\t' << count << '\n';
}

void pagerank(example::command_line& arguments) {
  const auto top = arguments.positive("--top", 10);
  const auto rounds = arguments.positive("--rounds", 100);
  const sf::context ctx;

  const auto ranks = ranks_of(read_links(ctx, arguments.paths()), rounds);

  std::cout << "node\trank\n" << std::setprecision(10);
  for (const auto& [id, rank] : ranks | sf::takeOrdered(top, example::highest_first))
    std::cout << id << '\t' << rank << '\n';
  print_shuffles(ctx.jobs());
}

}  // namespace

int main(int argc, char* argv[]) {
  return example::run("pagerank", usage + example::edge_list_help, {argc, argv}, pagerank);
}
