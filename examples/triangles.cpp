// Triangles. Each edge is pointed at its busier end, which keeps every list of successors short, even at a
// hub. A triangle then has exactly one edge whose two ends share the third corner as a successor.

#include "common/graph.hpp"
#include "common/program.hpp"

#include <stagefuse/stagefuse.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <iostream>
#include <ranges>
#include <utility>

namespace {

namespace sf = stagefuse;
using example::edge;
using example::node;
using example::node_set;

constexpr auto usage = R"(usage: triangles PATH...

Counts the triangles of a graph, whatever the direction of its edges. An edge that is repeated counts once,
and one from a node to itself not at all.
)";

std::int64_t in_common(const node_set& a, const node_set& b) {
  return std::count_if(a.begin(), a.end(),
                       [&](node id) { return std::binary_search(b.begin(), b.end(), id); });
}

void triangles(example::command_line& arguments) {
  const sf::context ctx;
  const auto edges =
      example::read_edges(ctx, arguments.paths()) | sf::filter(std::not_equal_to{}) | sf::cache;

  const auto ends = [](node a, node b) { return std::array{a, b}; };
  const auto degrees = sf::broadcast(edges | sf::flatMap(ends) | sf::countByValue);
  const auto towards_busier = [degrees](node a, node b) {
    return std::pair{degrees->at(a), a} < std::pair{degrees->at(b), b} ? edge{a, b} : edge{b, a};
  };
  const auto successors =
      edges | sf::map(towards_busier) | sf::groupByKey | sf::mapValues(example::to_set) | sf::cache;

  const auto to_each = [](const node_set& nodes) {
    return nodes | std::views::transform([&nodes](node id) { return std::pair{id, nodes}; });
  };
  const auto count = successors | sf::values | sf::flatMap(to_each)  //
                     | sf::join(successors) | sf::values | sf::map(in_common) | sf::sum;

  std::cout << count << " triangles among " << degrees->size() << " nodes\n";
}

}  // namespace

int main(int argc, char* argv[]) {
  return example::run("triangles", usage + example::edge_list_help, {argc, argv}, triangles);
}
