// Many jobs over 10 integers, each of one stage (narrow) or of two (wide); or over none, in two stages of 33
// tasks.

#include "common/answers.hpp"
#include "common/program.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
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

auto empty_job() {
  return sf::range(0, 0, 1, 33) | sf::map([](std::int64_t) { return std::pair{0, 0}; }) |
         sf::reduceByKey(std::plus{}) | sf::collect;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, {"narrow|wide|66-tasks", "JOBS"}, [](const bench::program& self) {
    const auto& kind = self.argument(0);
    if (kind != "narrow" && kind != "wide" && kind != "66-tasks")
      throw std::invalid_argument{"there is no job called " + kind};
    const auto job = kind == "narrow" ? narrow_job : kind == "wide" ? wide_job : empty_job;
    const auto jobs = sf::parse<int>(self.argument(1));

    auto result = job();  // Warms the context.
    const auto run_all = [&] {
      for (int done = 0; done < jobs; ++done) result = job();
      return result;
    };
    self.measure(run_all, bench::answer::of_pairs);
  });
}
