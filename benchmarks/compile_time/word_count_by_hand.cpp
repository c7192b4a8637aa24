// The manual's word count without stagefuse. It includes only the parts of each library that it uses.

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <boost/unordered/unordered_flat_map.hpp>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/split_when.hpp>

#include <cctype>
#include <cstddef>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

namespace {

struct word_counter {
  explicit word_counter(const std::vector<std::string>& text) : lines(&text) {}
  word_counter(word_counter& other, tbb::split) : lines(other.lines) {}

  void operator()(const tbb::blocked_range<std::size_t>& share) {
    const auto is_space = [](unsigned char letter) { return std::isspace(letter) != 0; };
    for (std::size_t i = share.begin(); i != share.end(); ++i) {
      for (auto letters : (*lines)[i] | ranges::views::split_when(is_space)) {
        const auto word = ranges::to<std::string>(letters);
        if (!word.empty()) ++counts[word];
      }
    }
  }

  void join(const word_counter& other) {
    for (const auto& [word, count] : other.counts) counts[word] += count;
  }

  const std::vector<std::string>* lines;
  boost::unordered_flat_map<std::string, int> counts;
};

}  // namespace

int main(int argc, char* argv[]) {
  std::ifstream file(argc > 1 ? argv[1] : "");
  if (!file) {
    std::cerr << "usage: word_count_by_hand FILE\n";
    return 1;
  }
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);

  word_counter counter(lines);
  tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, lines.size()), counter);
  for (const auto& [word, count] : counter.counts) std::cout << word << ' ' << count << '\n';
}
