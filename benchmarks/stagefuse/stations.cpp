// The minimum, mean and maximum of each station, from `station;temperature` lines.

#include "common/answers.hpp"
#include "common/jobs.hpp"
#include "common/readings.hpp"

#include <stagefuse/stagefuse.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace sf = stagefuse;

auto summarize(const std::string& file) {
  const auto reading = [](std::string_view line) {
    const auto [station, temperature] = sf::fields<2>(line, ';');
    return std::pair{station, bench::readings::of(sf::parse<double>(temperature))};
  };
  return sf::textFile(file) | sf::map(reading) | sf::reduceByKey(std::plus{}) | sf::collect;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    bench::measure_jobs(
        self, [&] { return summarize(self.input("measurements.txt")); }, bench::answer::of_stations);
  });
}
