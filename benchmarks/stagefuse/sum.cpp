// The sum of each key's values.

#include "common/answers.hpp"
#include "common/inputs.hpp"
#include "common/jobs.hpp"

#include <stagefuse/stagefuse.hpp>

#include <functional>

namespace sf = stagefuse;

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto pairs = bench::read_pairs(self, "left");
    bench::measure_collect(
        self, [&] { return pairs | sf::reduceByKey(std::plus{}); }, bench::answer::of_pairs);
  });
}
