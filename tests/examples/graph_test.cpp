#include "examples/run_example.hpp"
#include "support/scratch_folder.hpp"
#include "support/shared_folder.hpp"

#include <array>
#include <random>

using test::failure_of;
using test::output_of;
using test::table_under;

namespace {

/// A random directed graph on the nodes 0 to size - 1, with loops and repeats, in which every fifth node
/// links nowhere.
struct random_graph {
  static constexpr std::size_t size = 40;

  random_graph() {
    std::mt19937 random(7);
    for (std::size_t i = 0; i < 6 * size; ++i) {
      const std::size_t from = random() % size / 5 * 5 + 1 + random() % 4;
      const std::size_t to = i < size ? i : random() % size;
      linked[from][to] = true;
      text += std::to_string(from) + ' ' + std::to_string(to) + '\n';
    }
  }

  bool adjacent(std::size_t a, std::size_t b) const { return linked[a][b] || linked[b][a]; }

  std::array<std::array<bool, size>, size> linked{};
  std::string text;
};

std::vector<double> serial_pagerank(const random_graph& graph, int rounds) {
  constexpr std::size_t size = random_graph::size;
  std::vector<double> ranks(size, 1.0 / size);
  for (int round = 0; round < rounds; ++round) {
    std::vector<double> next(size, 0.15 / size);
    for (std::size_t from = 0; from < size; ++from) {
      const auto targets = static_cast<double>(std::ranges::count(graph.linked[from], true));
      for (std::size_t to = 0; to < size; ++to)
        next[to] += 0.85 * ranks[from] * (targets == 0 ? 1.0 / size : graph.linked[from][to] / targets);
    }
    ranks = next;
  }
  return ranks;
}

std::string wiki_vote() { return test::shared_path("data/graph/wiki-Vote.txt"); }

}  // namespace

TEST_CASE("pagerank agrees with a serial model") {
  const test::scratch_folder folder;
  const random_graph graph;
  const auto expected = serial_pagerank(graph, 5);
  const auto rows =
      table_under("node\trank",
                  output_of("pagerank", {"--top", "99", "--rounds", "5", folder.write("edges", graph.text)}));
  REQUIRE(rows.size() == expected.size());
  for (const auto& row : rows)
    CHECK(row.at(1) == Approx(expected.at(static_cast<std::size_t>(row.at(0)))).epsilon(1e-8));
}

TEST_CASE("pagerank shuffles its links once, and then only the shares of each round") {
  const test::scratch_folder folder;
  CHECK(output_of("pagerank", {"--rounds", "7", folder.write("ring", "1 2\n2 3\n3 4\n4 1\n")}) ==
        "node\trank\n1\t0.25\n2\t0.25\n3\t0.25\n4\t0.25\n"
        "\nShuffles in the last 9 jobs\nlinks\t1\nshares\t7\n");
}

TEST_CASE("pagerank finds the top 100 of wiki-Vote") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto expected = table_under(
      "node,rank", test::contents_of(test::shared_path("data/expected/wiki-Vote-pagerank-top100.csv")));
  const std::string output = output_of("pagerank", {"--top", "100", wiki_vote()});
  const auto rows = table_under("node\trank", output);
  REQUIRE(rows.size() == 100);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CHECK(rows[i].at(0) == expected.at(i).at(0));
    CHECK(rows[i].at(1) == Approx(expected.at(i).at(1)).epsilon(1e-8));
  }
  CHECK(output.ends_with("jobs\nlinks\t1\nshares\t100\n"));
}

TEST_CASE("components follows edges in both directions, however far") {
  const test::scratch_folder folder;
  const auto edges = folder.write("edges",
                                  "9 8\n7 8\n7 6\n5 6\n5 -1\n"
                                  "20 21\n21 22\n22 20\n"
                                  "30 30\n");
  CHECK(output_of("components", {edges}) ==
        "10 nodes in 3 components\nleast node\tnodes\n-1\t6\n20\t3\n30\t1\n");
}

TEST_CASE("components finds those of wiki-Vote") {
  SKIP_WITHOUT_SHARED_FOLDER();
  CHECK(output_of("components", {"--top", "1", wiki_vote()}) ==
        "7115 nodes in 24 components\nleast node\tnodes\n3\t7066\n");
}

TEST_CASE("triangles agrees with a serial model") {
  const test::scratch_folder folder;
  const random_graph graph;
  int expected = 0;
  for (std::size_t a = 0; a < random_graph::size; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t c = 0; c < b; ++c)
        expected += graph.adjacent(a, b) && graph.adjacent(b, c) && graph.adjacent(a, c);
    }
  }
  REQUIRE(expected > 0);
  CHECK(output_of("triangles", {folder.write("edges", graph.text)}) ==
        std::to_string(expected) + " triangles among 40 nodes\n");
}

TEST_CASE("triangles counts those of wiki-Vote") {
  SKIP_WITHOUT_SHARED_FOLDER();
  CHECK(output_of("triangles", {wiki_vote()}) == "608389 triangles among 7115 nodes\n");
}

TEST_CASE("an edge list may be written in many ways") {
  const test::scratch_folder folder;
  const char* const text =
      GENERATE("1 2\n2 3\n3 1", "\xef\xbb\xbf# from\tto\r\n1\t2\r\n\r\n2\t3\r\n3\t1\r\n",
               "% weighted\n1, 2, 0.5\n2, 3, 1\n,,\n3, 1, 2\n", "\"1\";\"2\";\n\"2\";\"3\";\n\"3\";\"1\";\n",
               "  1   2\t\n\t2   3\n  3   1 \n");
  CHECK(output_of("triangles", {folder.write("edges", text)}) == "1 triangles among 3 nodes\n");
}

TEST_CASE("a line that is not an edge is an error that says where") {
  const test::scratch_folder folder;
  const auto failure_on = [&](const char* text) {
    return failure_of("components", {folder.write("edges", text)});
  };
  CHECK_THAT(failure_on("from,to\n1,2\n"), ContainsSubstring("\"from\"") &&
                                               ContainsSubstring("start it with #") &&
                                               ContainsSubstring("line 1"));
  CHECK_THAT(failure_on("1 2\n3\n"), ContainsSubstring("two nodes") && ContainsSubstring("line 2"));
  CHECK_THAT(failure_on("1 2\n3 4.5\n"),
             ContainsSubstring("\"4.5\"") && ContainsSubstring("line 2, column 3"));
  CHECK_THAT(failure_on("1,,2\n"), ContainsSubstring("found \"\"") && ContainsSubstring("line 1"));
  CHECK_THAT(failure_on("\"1,000\",2\n"), ContainsSubstring("line 1, column 1"));
  CHECK_THAT(failure_on("1,2\n#N/A,3\n"), ContainsSubstring("#N/A") && ContainsSubstring("line 2"));
  CHECK_THAT(failure_of("pagerank", {folder.write("empty", "# nothing\n")}), ContainsSubstring("no edges"));
}
