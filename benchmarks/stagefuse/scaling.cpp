// Word count on a given number of threads.

#include "common/answers.hpp"
#include "common/program.hpp"
#include "words.hpp"

#include <stagefuse/stagefuse.hpp>

namespace sf = stagefuse;

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, {"THREADS", "INPUT_FOLDER"}, [](const bench::program& self) {
    sf::options options;
    options.threads = sf::parse<decltype(options.threads)>(self.argument(0));
    sf::context ctx{options};
    self.measure([&] { return count_words(ctx, self.input("text.txt")) | sf::collect; },
                 bench::answer::of_pairs);
  });
}
