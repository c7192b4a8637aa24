// Word count.

#include "words.hpp"
#include "common/answers.hpp"
#include "common/jobs.hpp"

#include <stagefuse/stagefuse.hpp>

namespace sf = stagefuse;

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    bench::measure_collect(
        self, [&] { return count_words(sf::default_context(), self.input("text.txt")); },
        bench::answer::of_pairs);
  });
}
