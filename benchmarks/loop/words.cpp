// Word count, by hand.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstdint>
#include <string>

auto count_words(const std::string& path) {
  boost::unordered_flat_map<std::string, std::int64_t> counts;
  auto file = bench::open(path);
  for (std::string line; std::getline(file, line);) {
    for (std::size_t begin = 0; begin < line.size();) {
      const std::size_t end = std::min(line.find(' ', begin), line.size());
      ++counts[line.substr(begin, end - begin)];
      begin = end + 1;
    }
  }
  return counts;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    self.measure([&] { return count_words(self.input("text.txt")); }, bench::answer::of_pairs);
  });
}
