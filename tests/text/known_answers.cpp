#include "support/datasets.hpp"
#include "support/shared_folder.hpp"

#include <cmath>
#include <filesystem>
#include <fstream>

using namespace test;

namespace {

using word_counts = std::vector<std::pair<std::string, number>>;

word_counts most_frequent_first(const sf::dataset<std::string>& lines) {
  word_counts counts = lines | sf::flatMap(sf::tokens) |
                       sf::map([](std::string_view word) { return std::pair{word, number{1}}; }) |
                       sf::reduceByKey(std::plus{}) | sf::collect;
  std::ranges::sort(counts, std::greater{}, &word_counts::value_type::second);
  return counts;
}

/// How many words there are, and how many different ones.
entry totals(const word_counts& counts) {
  number total = 0;
  for (const auto& each : counts) total += each.second;
  return {total, std::ssize(counts)};
}

std::string lower_case_letters(std::string line) {
  for (char& byte : line) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
    if (byte < 'a' || byte > 'z') byte = ' ';
  }
  return line;
}

sf::dataset<std::string> book(const std::string& name) {
  return sf::textFile(make_context(), shared_path("data/text/" + name), 5);
}

/// In tenths of a degree.
struct readings {
  number least;
  number greatest;
  number total;
  number count;
};

std::string degrees(number tenths) {
  return (tenths < 0 ? "-" : "") + std::to_string(std::abs(tenths) / 10) + "." +
         std::to_string(std::abs(tenths) % 10);
}

std::string summarise_stations(const sf::context& ctx, const std::string& path) {
  const auto read = [](std::string_view line) {
    const auto [station, temperature] = sf::fields<2>(line, ';');
    const number tenths = std::llround(10 * sf::parse<double>(temperature));
    return std::pair{station, readings{tenths, tenths, tenths, 1}};
  };
  const auto merge = [](readings a, readings b) {
    return readings{std::min(a.least, b.least), std::max(a.greatest, b.greatest), a.total + b.total,
                    a.count + b.count};
  };
  const auto stations = sf::textFile(ctx, path, 3) | sf::map(read) | sf::reduceByKey(merge) | sf::collect;

  std::string text;
  for (const auto& [station, all] : std::map(stations.begin(), stations.end())) {
    const double mean = std::floor(static_cast<double>(all.total) / static_cast<double>(all.count) + 0.5);
    text += (text.empty() ? "" : ", ") + station + "=" + degrees(all.least) + "/" +
            degrees(static_cast<number>(mean)) + "/" + degrees(all.greatest);
  }
  return "{" + text + "}";
}

}  // namespace

TEST_CASE("the three books have their known numbers of lines and tokens") {
  SKIP_WITHOUT_SHARED_FOLDER();
  CHECK((book("kjv.txt") | sf::count) == 31'102);
  CHECK((book("war-and-peace.txt") | sf::count) == 66'055);
  CHECK((book("journey-to-the-west-zh.txt") | sf::count) == 27'121);
  CHECK(totals(most_frequent_first(book("kjv.txt"))) == entry{820'736, 59'958});
  CHECK(totals(most_frequent_first(book("war-and-peace.txt"))) == entry{566'309, 41'991});
  CHECK(totals(most_frequent_first(book("journey-to-the-west-zh.txt"))) == entry{26'198, 23'517});
}

TEST_CASE("the English books have their known word counts") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto check = [](const std::string& name, entry expected, const word_counts& top) {
    word_counts counts = most_frequent_first(book(name) | sf::map(lower_case_letters));
    CHECK(totals(counts) == expected);
    counts.resize(top.size());
    CHECK(counts == top);
  };
  check("kjv.txt", {822'552, 12'586}, {{"the", 63'919}, {"and", 51'696}, {"of", 34'618}});
  check("war-and-peace.txt", {586'448, 17'601}, {{"the", 34'725}, {"and", 22'307}, {"to", 16'755}});
}

TEST_CASE("the One Billion Row Challenge samples give their published output") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const sf::context ctx = make_context();
  int samples = 0;
  for (std::filesystem::path path : std::filesystem::directory_iterator(shared_path("data/1brc/samples"))) {
    if (path.extension() != ".out") continue;
    std::string expected;
    std::getline(std::ifstream(path), expected);
    CAPTURE(path);
    CHECK(summarise_stations(ctx, path.replace_extension(".txt").string()) == expected);
    ++samples;
  }
  CHECK(samples == 12);
}
