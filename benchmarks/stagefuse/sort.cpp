// The pairs in order of their keys.

#include "common/answers.hpp"
#include "common/inputs.hpp"
#include "common/jobs.hpp"

#include <stagefuse/stagefuse.hpp>

namespace sf = stagefuse;

int main(int argc, char* argv[]) {
  return bench::run_on_pairs(argc, argv, [](const bench::program& self, auto read) {
    const auto pairs = read("left");
    bench::measure_collect(self, [&] { return pairs | sf::sortByKey(); }, bench::answer::of_sorted);
  });
}
