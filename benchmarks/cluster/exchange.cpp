// Shuffles of pairs that each rank computes for itself, with a small result: what the exchange alone costs.

#include "common/program.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

namespace {

namespace sf = stagefuse;
using number = std::int64_t;

number run_job(const std::string& job, number size) {
  const auto pairs =
      sf::range(0, size, 1, 12) | sf::map([size](number n) {
        const std::uint64_t scrambled = static_cast<std::uint64_t>(n) * 0x9e3779b97f4a7c15;
        return std::pair{static_cast<number>((scrambled >> 32) * static_cast<std::uint64_t>(size / 10) >> 32),
                         n};
      });
  if (job == "sum") return pairs | sf::reduceByKey(std::plus{}) | sf::count;
  if (job == "group") return pairs | sf::groupByKey() | sf::count;
  if (job == "sort") return pairs | sf::sortByKey() | sf::count;
  throw std::invalid_argument{"there is no job " + job};
}

}  // namespace

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, {"JOB", "PAIRS"}, [](const bench::program& self) {
    self.measure([&] { return run_job(self.argument(0), std::stoll(self.argument(1))); }, std::identity{},
                 [](number, double) {
                   return "sent_bytes " +
                          std::to_string(sf::default_context().jobs().back().stages.front().sent_bytes);
                 });
  });
}
