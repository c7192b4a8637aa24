// Lloyd's k-means over cached points. Each round is one job, which shuffles only a total for each cluster.

#include "common/program.hpp"
#include "common/rows.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cmath>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

namespace sf = stagefuse;
using point = std::vector<double>;

constexpr auto usage = R"(usage: kmeans [--clusters K] [--rounds R] PATH...

Groups points into K clusters (3), in at most R rounds (100), and lists the size and centre of each.

PATH is a file, a folder or a glob. Each line is a point: numbers such as -1.5, as many on every line,
separated by spaces, tabs, commas or semicolons. Lines that start with # or % are ignored.
)";

point parse_point(std::string_view line) {
  point coordinates;
  for (const std::string_view cell : example::cells_of(line)) {
    const auto number = sf::try_parse<double>(cell);
    if (!number || !std::isfinite(*number)) example::reject(cell, "a number such as -1.5");
    coordinates.push_back(*number);
  }
  return coordinates;
}

sf::dataset<point> read_points(const sf::paths& files) {
  const auto rows = sf::textFile(files) | sf::filter(example::is_row);
  const auto first = rows | sf::map(parse_point) | sf::take(1);
  if (first.empty()) throw std::runtime_error{"the input has no points"};

  const auto parse_like_first = [dimensions = first.front().size()](std::string_view line) {
    point parsed = parse_point(line);
    if (parsed.size() != dimensions)
      example::reject(line, std::to_string(dimensions) + " numbers, as the first point has,");
    return parsed;
  };
  return rows | sf::map(parse_like_first) | sf::cache;
}

struct match {
  std::size_t centre = 0;
  double squared_distance = std::numeric_limits<double>::infinity();
};

match nearest(const std::vector<point>& centres, const point& p) {
  match best;
  for (std::size_t centre = 0; centre < centres.size(); ++centre) {
    double squared_distance = 0;
    for (std::size_t i = 0; i < p.size(); ++i) squared_distance += std::pow(p[i] - centres[centre][i], 2);
    if (squared_distance < best.squared_distance) best = {centre, squared_distance};
  }
  return best;
}

/// The first point, and then each time the point farthest from those chosen.
std::vector<point> starting_centres(const sf::dataset<point>& points, std::int64_t k) {
  std::vector<point> centres;
  const auto remoteness = [&](const point& p) { return nearest(centres, p).squared_distance; };
  const auto nearer = [](const auto& a, const auto& b) { return a.first < b.first; };
  while (std::ssize(centres) < k) {
    auto [squared_distance, farthest] = points | sf::keyBy(remoteness) | sf::max(nearer);
    if (squared_distance == 0) {
      throw std::runtime_error{"cannot make " + std::to_string(k) + " clusters of " +
                               std::to_string(centres.size()) + " different points"};
    }
    centres.push_back(std::move(farthest));
  }
  return centres;
}

struct cluster {
  point total;
  std::int64_t size = 0;

  point mean() const {
    point result = total;
    for (double& coordinate : result) coordinate /= static_cast<double>(size);
    return result;
  }
};

void absorb(cluster& into, const cluster& other) {
  for (std::size_t i = 0; i < into.total.size(); ++i) into.total[i] += other.total[i];
  into.size += other.size;
}

void kmeans(example::command_line& arguments) {
  const auto k = arguments.positive("--clusters", 3);
  const auto most_rounds = arguments.positive("--rounds", 100);
  const auto points = read_points(arguments.paths());

  std::vector<point> centres = starting_centres(points, k);
  std::vector<std::int64_t> sizes;
  const auto assign = [&](const point& p) { return std::pair{nearest(centres, p).centre, cluster{p, 1}}; };

  // Sums repeat bit for bit, so the centres settle exactly and need no tolerance.
  std::vector<point> previous;
  std::int64_t rounds = 0;
  for (; centres != previous && rounds < most_rounds; ++rounds) {
    previous = centres;
    sizes.assign(centres.size(), 0);
    for (const auto& [index, members] : points | sf::map(assign) | sf::reduceByKey(absorb) | sf::collect) {
      centres[index] = members.mean();
      sizes[index] = members.size;
    }
  }

  std::cout << (centres == previous ? "Settled" : "Still moving") << " after " << rounds << " rounds\n"
            << "points\tcentre\n"
            << std::setprecision(10);
  for (std::size_t i = 0; i < centres.size(); ++i) {
    std::cout << sizes[i];
    for (const double coordinate : centres[i]) std::cout << '\t' << coordinate;
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char* argv[]) { return example::run("kmeans", usage, {argc, argv}, kmeans); }
