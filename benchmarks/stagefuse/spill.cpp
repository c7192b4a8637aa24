// One wide operator under a memory limit (0 for the default), over the input repeated with fresh keys.
// The result is counted rather than collected, since it would not fit. The answer ends with the bytes
// spilled.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

namespace sf = stagefuse;

/// Integer keys are below 2^32, so each copy can have its own. String keys are used once, as they are.
template <class Key>
auto repeated(sf::context& ctx, const bench::pairs<Key>& pairs, std::int64_t copies) {
  if constexpr (std::integral<Key>) {
    const std::int64_t size = std::ssize(pairs);
    return sf::range(ctx, 0, copies * size) | sf::map([&pairs, size](std::int64_t row) {
             const auto& [key, value] = pairs[static_cast<std::size_t>(row % size)];
             return std::pair{key + (row / size << 32), value};
           });
  } else {
    if (copies != 1) throw std::invalid_argument{"only integer keys can be repeated"};
    return sf::parallelize(ctx, std::span{pairs});
  }
}

std::int64_t spilled_by_last_job(const sf::context& ctx) {
  const auto jobs = ctx.jobs();
  std::int64_t bytes = 0;
  for (const auto& stage : jobs.back().stages) bytes += stage.spilled_bytes;
  return bytes;
}

int main(int argc, char* argv[]) {
  return bench::run_on_pairs(
      argc, argv, {"JOB", "LIMIT", "COPIES", "INPUT_FOLDER"}, [](const bench::program& self, auto read) {
        const std::string& job = self.argument(0);
        sf::context ctx{{.memory_limit = sf::parse<std::int64_t>(self.argument(1))}};
        const auto copies = sf::parse<std::int64_t>(self.argument(2));
        const auto measure = [&](const auto& pipeline, auto answer) {
          self.measure([&] { return pipeline | sf::count; },
                       [&](std::int64_t size) {
                         const std::string spilled = bench::spaced(spilled_by_last_job(ctx));
                         return (copies == 1 ? answer(pipeline | sf::collect) : bench::spaced(size)) +
                                spilled;
                       });
        };

        const auto left = read("left");
        const auto pairs = repeated(ctx, left, copies);
        if (job == "sum") return measure(pairs | sf::reduceByKey(std::plus{}), bench::answer::of_pairs);
        if (job == "group") return measure(pairs | sf::groupByKey(), bench::answer::of_groups);
        if (job == "sort") return measure(pairs | sf::sortByKey(), bench::answer::of_sorted);
        if (job == "distinct") return measure(pairs | sf::keys | sf::distinct(), bench::answer::of_keys);
        if (job != "join") throw std::invalid_argument{"there is no job called " + job};
        const auto right = read("right");
        measure(pairs | sf::join(repeated(ctx, right, copies)), bench::answer::of_joined);
      });
}
