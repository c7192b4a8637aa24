// The minimum, mean and maximum of each station, by hand.

#include "common/answers.hpp"
#include "common/inputs.hpp"
#include "common/readings.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <charconv>
#include <string>

auto summarize(const std::string& path) {
  boost::unordered_flat_map<std::string, bench::readings> stations;
  auto file = bench::open(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t separator = line.find(';');
    double temperature = 0;
    std::from_chars(line.data() + separator + 1, line.data() + line.size(), temperature);
    const auto reading = bench::readings::of(temperature);
    const auto [station, is_new] = stations.try_emplace(line.substr(0, separator), reading);
    if (!is_new) station->second = station->second + reading;
  }
  return stations;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    self.measure([&] { return summarize(self.input("measurements.txt")); }, bench::answer::of_stations);
  });
}
