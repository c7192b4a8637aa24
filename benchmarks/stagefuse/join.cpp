// An inner join in which every pair on the left finds one on the right.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <stagefuse/stagefuse.hpp>

namespace sf = stagefuse;

int main(int argc, char* argv[]) {
  return bench::run_on_pairs(argc, argv, [](const bench::program& self, auto read) {
    const auto left = read("left");
    const auto right = read("right");
    self.measure([&] { return left | sf::join(right) | sf::collect; }, bench::answer::of_joined);
  });
}
