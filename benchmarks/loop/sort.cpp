// The pairs in order of their keys, by hand.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <algorithm>

template <class Key>
auto sorted(bench::pairs<Key> pairs) {
  std::sort(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  return pairs;
}

int main(int argc, char* argv[]) {
  return bench::run_on_pairs(argc, argv, [](const bench::program& self, auto read) {
    const auto pairs = read("left");
    self.measure([&] { return sorted(pairs); }, bench::answer::of_sorted);
  });
}
