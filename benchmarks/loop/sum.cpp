// The sum of each key's values, by hand.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>

auto sum_by_key(const bench::pairs<std::int64_t>& pairs) {
  boost::unordered_flat_map<std::int64_t, std::int64_t> sums;
  for (const auto& [key, value] : pairs) sums[key] += value;
  return sums;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto pairs = bench::read_pairs(self, "left");
    self.measure([&] { return sum_by_key(pairs); }, bench::answer::of_pairs);
  });
}
