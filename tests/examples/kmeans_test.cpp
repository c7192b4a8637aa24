#include "examples/run_example.hpp"
#include "support/scratch_folder.hpp"
#include "support/shared_folder.hpp"

#include <cmath>
#include <complex>
#include <sstream>

using test::failure_of;
using test::output_of;

namespace {

using point = std::complex<double>;

/// Latitude and longitude, counted from the end of the line because the names before them may hold commas.
std::string coordinates_of_airports() {
  std::istringstream lines(test::contents_of(test::shared_path("data/openflights/airports.dat")));
  std::string coordinates;
  for (std::string line; std::getline(lines, line);) {
    for (int column = 0; column < 6; ++column) line.erase(line.rfind(','));
    coordinates += line.substr(line.rfind(',', line.rfind(',') - 1) + 1) + '\n';
  }
  return coordinates;
}

}  // namespace

TEST_CASE("kmeans finds clusters that are plain to see") {
  const test::scratch_folder folder;
  const auto points = folder.write("points", "# x, y\n0, 0\n100, 0\n0, 2\n-1e1, 50\n102, 1\n3, 1\n");
  CHECK(output_of("kmeans", {points}) ==
        "Settled after 2 rounds\npoints\tcentre\n3\t1\t1\n2\t101\t0.5\n1\t-10\t50\n");
  CHECK_THAT(output_of("kmeans", {"--rounds", "1", points}),
             ContainsSubstring("Still moving after 1 rounds"));
}

TEST_CASE("kmeans leaves each centre at the mean of the airports nearest to it") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const test::scratch_folder folder;
  const std::string coordinates = coordinates_of_airports();
  const auto clusters = test::table_under(
      "points\tcentre", output_of("kmeans", {"--clusters", "6", folder.write("points", coordinates)}));
  REQUIRE(clusters.size() == 6);

  const auto airports = test::table_under("airports", "airports\n" + coordinates);
  REQUIRE(airports.size() == 7698);
  const auto centre_of = [](const std::vector<double>& cluster) {
    return point{cluster.at(1), cluster.at(2)};
  };
  for (const auto& cluster : clusters) {
    point total;
    double members = 0;
    for (const auto& airport : airports) {
      const point place{airport.at(0), airport.at(1)};
      const auto distance = [&](const auto& other) { return std::abs(centre_of(other) - place); };
      if (&*std::ranges::min_element(clusters, {}, distance) != &cluster) continue;
      total += place;
      ++members;
    }
    CHECK(cluster.at(0) == members);
    CHECK(std::abs(centre_of(cluster) - total / members) < 1e-6);
  }
}

TEST_CASE("kmeans refuses points that it cannot be sure of") {
  const test::scratch_folder folder;
  const auto failure_on = [&](const char* text) {
    return failure_of("kmeans", {folder.write("points", text)});
  };
  CHECK_THAT(failure_on("1 2\n3 4 5\n"),
             ContainsSubstring("expected 2 numbers") && ContainsSubstring("line 2"));
  CHECK_THAT(failure_on("1,5;2,5\n"), ContainsSubstring("\"1,5\""));
  CHECK_THAT(failure_on("1,5 2,5\n"), ContainsSubstring("\"5 2\""));
  CHECK_THAT(failure_on("1 2\nnan 3\n"), ContainsSubstring("\"nan\"") && ContainsSubstring("line 2"));
  CHECK_THAT(failure_on("1 2\n1 2\n3 4\n"), ContainsSubstring("3 clusters of 2 different points"));
  CHECK_THAT(failure_on("\n"), ContainsSubstring("no points"));
}
