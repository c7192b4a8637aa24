// usage: killable_job FOLDER TEMP_DIR resume|afresh never|writing|between|spilling|saving
//
// Sums squares through two checkpoints and a shuffle, and dies by SIGKILL at the point given. Prints the sum,
// and how many records were computed for each checkpoint. With `saving`, it dies while it saves to
// FOLDER/out.

#include <stagefuse/stagefuse.hpp>

#include "memory/process.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

namespace sf = stagefuse;

// Tests change the digit in a copy of the executable, to make another program of the same size.
const volatile char factor_marker[] = "factor=1";

int main(int argc, char* argv[]) {
  const std::vector<std::string> words(argv, argv + argc);
  const std::string& folder = words.at(1);
  const std::string& temp_dir = words.at(2);
  const sf::checkpoint_options settings{.resume = words.at(3) == "resume"};
  const auto die_if_at = [&](const char* point) {
    if (words.at(4) != point) return;
    if (!test::open_files_in(temp_dir).empty()) std::cout << "spilled " << std::flush;
    std::raise(SIGKILL);
  };

  std::atomic<int> first_calls = 0;
  std::atomic<int> second_calls = 0;
  const auto scale = [&](std::int64_t value) {
    if (++first_calls == 90) die_if_at("writing");
    return value * (factor_marker[7] - '0');
  };
  const auto square = [&](std::int64_t value) {
    ++second_calls;
    die_if_at("between");
    return value * value;
  };
  const auto read_back = [&](std::int64_t value) {
    die_if_at("spilling");
    return value;
  };

  const sf::context ctx{{.threads = 2, .temp_dir = temp_dir, .always_spill = true}};
  if (words.at(4) == "saving") {
    const auto until_midway = [&](std::int64_t value) {
      if (value == 150'000) die_if_at("saving");
      return value;
    };
    sf::range(ctx, 0, 200'000, 1, 2) | sf::map(until_midway) |
        sf::saveAsTextFile(folder + "/out", {.overwrite = true});
  }
  const auto scaled = sf::range(ctx, 0, 100, 1, 4) | sf::map(scale) | sf::checkpoint(folder, settings);
  const auto squared = scaled | sf::map(square) | sf::checkpoint(folder, settings);
  const std::int64_t sum = squared | sf::repartition(2) | sf::map(read_back) | sf::sum;
  std::cout << sum << ' ' << first_calls << ' ' << second_calls;
}
