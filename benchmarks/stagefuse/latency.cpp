// Many jobs over 10 integers, each of one stage (narrow) or of two (wide).

#include "common/answers.hpp"
#include "common/program.hpp"

#include <stagefuse/stagefuse.hpp>

#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

namespace sf = stagefuse;

const std::vector<int> numbers{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};

auto narrow_job() {
  return numbers | sf::map([](int n) { return std::pair{n, n * n}; }) | sf::collect;
}

auto wide_job() {
  return numbers | sf::map([](int n) { return std::pair{n % 3, n}; }) | sf::reduceByKey(std::plus{}) |
         sf::collect;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, {"narrow|wide", "JOBS"}, [](const bench::program& self) {
    const auto& kind = self.argument(0);
    if (kind != "narrow" && kind != "wide")
      throw std::invalid_argument{"a job is narrow or wide, not " + kind};
    const auto job = kind == "narrow" ? narrow_job : wide_job;
    const auto jobs = sf::parse<int>(self.argument(1));

    auto result = job();  // Warms the context.
    const auto run_all = [&] {
      for (int done = 0; done < jobs; ++done) result = job();
      return result;
    };
    self.measure(run_all, bench::answer::of_pairs);
  });
}
