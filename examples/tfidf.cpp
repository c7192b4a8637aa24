// TF-IDF: the words that set each document apart. One shuffle counts the documents that have each word, and
// that table is broadcast to the tasks that score them.

#include "common/program.hpp"
#include "common/ranking.hpp"
#include "common/text.hpp"

#include <stagefuse/stagefuse.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

namespace sf = stagefuse;
using weighted_words = std::vector<std::pair<std::string, double>>;

constexpr auto usage = R"(usage: tfidf [--top N] PATH...

Lists the N words (5) of each document with the highest TF-IDF: the word's share of the document's words,
times ln(documents / documents that have the word). A word that all of them have is never listed.

PATH is a file, a folder or a glob, and each file is a document in UTF-8. A word is a run of letters, with
A to Z in lower case.
)";

weighted_words term_frequencies(std::string_view text) {
  std::unordered_map<std::string, double> counts;
  double total = 0;
  for (const std::string_view word : example::words(text)) {
    ++counts[std::string{word}];
    ++total;
  }
  weighted_words frequencies;
  for (const auto& [word, count] : counts) frequencies.emplace_back(word, count / total);
  return frequencies;
}

void tfidf(example::command_line& arguments) {
  const auto top = arguments.positive("--top", 5);

  const auto documents = sf::wholeTextFiles(arguments.paths()) | sf::mapValues(term_frequencies) | sf::cache;
  const auto total = documents | sf::count;
  if (total < 2)
    throw std::runtime_error{"needs at least 2 documents to compare, but found " + std::to_string(total)};
  const auto having = sf::broadcast(documents | sf::values | sf::flatMap(std::identity{}) | sf::countByKey);

  const auto best_words = [=](const weighted_words& frequencies) {
    weighted_words scores;
    for (const auto& [word, frequency] : frequencies) {
      const double rarity = std::log(static_cast<double>(total) / static_cast<double>(having->at(word)));
      if (rarity > 0) scores.emplace_back(word, frequency * rarity);
    }
    const auto kept = scores.begin() + std::min<std::int64_t>(top, std::ssize(scores));
    std::partial_sort(scores.begin(), kept, scores.end(), example::highest_first);
    return weighted_words(scores.begin(), kept);
  };
  for (const auto& [path, scores] : documents | sf::mapValues(best_words) | sf::collect) {
    std::cout << path << '\n';
    for (const auto& [word, score] : scores) std::cout << '\t' << word << '\t' << score << '\n';
  }
}

}  // namespace

int main(int argc, char* argv[]) { return example::run("tfidf", usage, {argc, argv}, tfidf); }
