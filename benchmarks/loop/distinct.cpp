// Each key once, by hand.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

template <class Key>
auto distinct_keys(const bench::pairs<Key>& pairs) {
  boost::unordered_flat_set<Key> keys;
  for (const auto& pair : pairs) keys.insert(pair.first);
  return keys;
}

int main(int argc, char* argv[]) {
  return bench::run_on_pairs(argc, argv, [](const bench::program& self, auto read) {
    const auto pairs = read("left");
    self.measure([&] { return distinct_keys(pairs); }, bench::answer::of_keys);
  });
}
