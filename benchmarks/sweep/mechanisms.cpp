// One operator for each mechanism. CMake builds this once for each kind of key, value and input.

#include "row.hpp"
#include "serial.hpp"

using namespace sweep;

auto input_of(const row& chosen, const auto& pairs) {
  if constexpr (SWEEP_ERASED) {
    const sf::dataset<entry> erased = chosen.source(pairs);
    if (chosen.input() != "cached") return erased;
    auto cached = erased | sf::cache;
    bench::keep(cached | sf::count);
    return cached;
  } else {
    return chosen.source(pairs);
  }
}

void offer(row& chosen) {
  const auto pairs = chosen.draw_pairs<SWEEP_KEY, SWEEP_VALUE>();
  const auto others = chosen.draw_other<SWEEP_KEY, SWEEP_VALUE>();
  const auto input = input_of(chosen, pairs);

  const auto first_number = [](const auto& pair) {
    if constexpr (std::same_as<SWEEP_VALUE, large_value>)
      return pair.second.parts[0];
    else
      return pair.second;
  };
  chosen.compare(
      "map", [&] { return input | sf::map(first_number) | weighed; },
      [&] { return total_of(pairs, first_number); });
  chosen.compare("collect", [&] { return input | sf::collect; }, [&] { return std::vector(pairs); });
  chosen.compare(
      "reduceByKey", [&] { return input | sf::reduceByKey(std::plus{}) | sf::collect; },
      [&] { return serial::sums(pairs); }, in_any_order);
  chosen.compare(
      "groupByKey", [&] { return input | sf::groupByKey() | sf::collect; },
      [&] { return serial::groups(pairs); }, in_any_order);
  chosen.compare(
      "join", [&] { return input | sf::join(others) | sf::collect; },
      [&] { return serial::joined(pairs, others); }, in_any_order);
  chosen.compare(
      "sortByKey", [&] { return input | sf::sortByKey() | sf::collect; },
      [&] { return serial::sorted(pairs); });
  chosen.compare(
      "distinct", [&] { return input | sf::keys | sf::distinct() | sf::collect; },
      [&] { return serial::keys(pairs); }, in_any_order);
}

int main(int argc, char* argv[]) { return run(argc, argv, offer); }
