#pragma once

#include "rows.hpp"

#include <stagefuse/stagefuse.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace example {

using node = std::int64_t;
using edge = std::pair<node, node>;
using node_set = std::vector<node>;  ///< sorted, with no repeats

inline const std::string edge_list_help = R"(
PATH is a file, a folder or a glob. Each line is an edge: two whole numbers, separated by spaces, a tab,
a comma or a semicolon. Further columns, and lines that start with # or %, are ignored.
)";

inline node parse_node(std::string_view cell) {
  const auto id = stagefuse::try_parse<node>(cell);
  if (!id) reject(cell, "a whole number for a node");
  return *id;
}

inline edge parse_edge(std::string_view line) {
  const auto cells = cells_of(line);
  if (cells.size() < 2) reject(line, "two nodes");
  return {parse_node(cells[0]), parse_node(cells[1])};
}

inline auto read_edges(const stagefuse::context& ctx, const stagefuse::paths& files) {
  return stagefuse::textFile(ctx, files) | stagefuse::filter(is_row) | stagefuse::map(parse_edge);
}

inline node_set to_set(std::vector<node> nodes) {
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

}  // namespace example
