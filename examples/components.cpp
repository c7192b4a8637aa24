// Connected components. Each node takes the least label among its neighbours, round after round, until none
// changes. That takes about as many rounds as the longest of the shortest paths has edges.

#include "common/graph.hpp"
#include "common/program.hpp"
#include "common/ranking.hpp"

#include <stagefuse/stagefuse.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <iostream>
#include <utility>
#include <vector>

namespace {

namespace sf = stagefuse;
using example::edge;
using example::node;
using example::node_set;
using labels_dataset = sf::dataset<std::pair<node, node>>;

constexpr auto usage = R"(usage: components [--top N] PATH...

Counts the connected components of a graph, whatever the direction of its edges, and lists the N largest (10).
)";

/// Every node with the least node of its component.
labels_dataset label_components(const sf::dataset<edge>& edges) {
  const auto both_ways = [](node a, node b) { return std::array{edge{a, b}, edge{b, a}}; };
  const auto neighbours =
      edges | sf::flatMap(both_ways) | sf::groupByKey | sf::mapValues(example::to_set) | sf::cache;

  const auto offers = [](node from, const std::pair<node_set, node>& neighbours_and_label) {
    const auto& [others, label] = neighbours_and_label;
    std::vector<std::pair<node, node>> sent{{from, label}};
    for (const node to : others) {
      if (label < to) sent.emplace_back(to, label);
    }
    return sent;
  };
  const auto least = [](node a, node b) { return std::min(a, b); };

  labels_dataset labels = neighbours | sf::map([](node id, const node_set&) { return std::pair{id, id}; });
  for (bool settled = false; !settled;) {
    const labels_dataset next =
        neighbours | sf::join(labels) | sf::flatMap(offers) | sf::reduceByKey(least) | sf::cache;
    settled = (next | sf::join(labels) | sf::values | sf::filter(std::not_equal_to{}) | sf::count) == 0;
    labels = next;
  }
  return labels;
}

void components(example::command_line& arguments) {
  const auto top = arguments.positive("--top", 10);
  const sf::context ctx;

  const auto labels = label_components(example::read_edges(ctx, arguments.paths()));
  const auto sizes = labels | sf::map([](node, node label) { return std::pair{label, std::int64_t{1}}; })  //
                     | sf::reduceByKey(std::plus{}) | sf::cache;

  std::cout << (labels | sf::count) << " nodes in " << (sizes | sf::count) << " components\n"
            << "least node\tnodes\n";
  for (const auto& [label, size] : sizes | sf::takeOrdered(top, example::highest_first))
    std::cout << label << '\t' << size << '\n';
}

}  // namespace

int main(int argc, char* argv[]) {
  return example::run("components", usage + example::edge_list_help, {argc, argv}, components);
}
