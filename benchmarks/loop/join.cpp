// An inner join, by hand. Unlike the engines, it knows that the keys on the right are unique.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <utility>
#include <vector>

template <class Key>
auto join(const bench::pairs<Key>& left, const bench::pairs<Key>& right) {
  const boost::unordered_flat_map<Key, std::int64_t> table(right.begin(), right.end(), right.size());
  std::vector<std::pair<Key, std::pair<std::int64_t, std::int64_t>>> joined;
  joined.reserve(left.size());
  for (const auto& [key, value] : left) {
    const auto match = table.find(key);
    if (match != table.end()) joined.emplace_back(key, std::pair{value, match->second});
  }
  return joined;
}

int main(int argc, char* argv[]) {
  return bench::run_on_pairs(argc, argv, [](const bench::program& self, auto read) {
    const auto left = read("left");
    const auto right = read("right");
    self.measure([&] { return join(left, right); }, bench::answer::of_joined);
  });
}
