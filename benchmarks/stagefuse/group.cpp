// Each key's values, as a vector.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <stagefuse/stagefuse.hpp>

namespace sf = stagefuse;

int main(int argc, char* argv[]) {
  return bench::run_on_pairs(argc, argv, [](const bench::program& self, auto read) {
    const auto pairs = read("left");
    self.measure([&] { return pairs | sf::groupByKey() | sf::collect; }, bench::answer::of_groups);
  });
}
