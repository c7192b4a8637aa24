// Each key's values, by hand.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <vector>

template <class Key>
auto group(const bench::pairs<Key>& pairs) {
  boost::unordered_flat_map<Key, std::vector<std::int64_t>> groups;
  for (const auto& [key, value] : pairs) groups[key].push_back(value);
  return groups;
}

int main(int argc, char* argv[]) {
  return bench::run_on_pairs(argc, argv, [](const bench::program& self, auto read) {
    const auto pairs = read("left");
    self.measure([&] { return group(pairs); }, bench::answer::of_groups);
  });
}
