// An inner join in which every pair on the left finds one on the right.

#include "common/answers.hpp"
#include "common/inputs.hpp"
#include "common/jobs.hpp"

#include <stagefuse/stagefuse.hpp>

namespace sf = stagefuse;

int main(int argc, char* argv[]) {
  return bench::run_on_pairs(argc, argv, [](const bench::program& self, auto read) {
    const auto left = read("left");
    const auto right = read("right");
    bench::measure_collect(self, [&] { return left | sf::join(right); }, bench::answer::of_joined);
  });
}
