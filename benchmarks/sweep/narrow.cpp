// The sources in memory, and the narrow operators.

#include "row.hpp"

#include <map>

using namespace sweep;

number total_where(const std::vector<entry>& pairs, auto wanted) {
  number total = 0;
  for (const entry& pair : pairs) {
    if (wanted(pair)) total += weight(pair);
  }
  return total;
}

void offer_sources(row& chosen, const std::vector<entry>& pairs) {
  const auto scrambled = [](number n) {
    return static_cast<number>(bench::mix(static_cast<std::uint64_t>(n)) >> 48);
  };
  const auto counting = std::views::iota(number{0}, chosen.records());
  const auto counted = [&] { return total_of(counting, scrambled); };
  chosen.compare(
      "range",
      [&] { return sf::range(0, chosen.records(), 1, chosen.partitions()) | sf::map(scrambled) | weighed; },
      counted);
  chosen.compare(
      "view",
      [&] {
        return sf::parallelize(counting | std::views::transform(scrambled), chosen.partitions()) | weighed;
      },
      counted);
  chosen.compare(
      "parallelize", [&] { return sf::parallelize(pairs, chosen.partitions()) | weighed; },
      [&] {
        const std::vector<entry> copy(pairs.begin(), pairs.end());
        bench::keep(copy);
        return total_of(copy);
      });
}

void offer_by_record(row& chosen, const std::vector<entry>& pairs) {
  const auto input = chosen.source(pairs);
  const auto total = [&](auto f) { return [&pairs, f] { return total_of(pairs, f); }; };
  const auto small = [](const entry& pair) { return pair.second < 500; };
  const auto tripled = [](number value) { return 3 * value; };
  const auto neighbours = [](number value) { return std::array{value - 1, value + 1}; };
  const number high = possible_keys(chosen.records()) / 2;

  chosen.compare(
      "filter", [&] { return input | sf::filter(small) | weighed; },
      [&] { return total_where(pairs, small); });
  chosen.compare(
      "filterByRange", [&] { return input | sf::filterByRange(number{1}, high) | weighed; },
      [&] {
        return total_where(pairs, [&](const entry& pair) { return 1 <= pair.first && pair.first <= high; });
      });
  chosen.compare(
      "flatMap",
      [&] {
        return input | sf::flatMap([&](const entry& pair) { return neighbours(pair.second); }) | weighed;
      },
      total([&](const entry& pair) { return total_of(neighbours(pair.second)); }));
  chosen.compare(
      "flatMapValues", [&] { return input | sf::flatMapValues(neighbours) | weighed; },
      total([&](const entry& pair) {
        return total_of(neighbours(pair.second), [&](number value) { return entry{pair.first, value}; });
      }));
  chosen.compare(
      "mapValues", [&] { return input | sf::mapValues(tripled) | weighed; },
      total([&](const entry& pair) { return entry{pair.first, tripled(pair.second)}; }));
  chosen.compare(
      "keyBy", [&] { return input | sf::keyBy(&entry::second) | weighed; },
      total([](const entry& pair) { return std::pair{pair.second, pair}; }));
  chosen.compare(
      "keys", [&] { return input | sf::keys | weighed; },
      total([](const entry& pair) { return pair.first; }));
  chosen.compare(
      "values", [&] { return input | sf::values | weighed; },
      total([](const entry& pair) { return pair.second; }));
  chosen.compare("named", [&] { return input | sf::named("all") | weighed; }, total(std::identity{}));
}

void offer_by_partition(row& chosen, const std::vector<entry>& pairs) {
  const auto input = chosen.source(pairs);
  const auto total = [&] { return total_of(pairs); };
  const auto subtotal = [](auto&& records) { return std::array{total_of(records)}; };
  const auto copy = [&] {
    std::vector<entry> copied = pairs;
    bench::keep(copied);
    return copied;
  };

  chosen.compare("mapPartitions", [&] { return input | sf::mapPartitions(subtotal) | weighed; }, total);
  chosen.compare(
      "mapPartitionsWithIndex",
      [&] {
        return input | sf::mapPartitionsWithIndex([](number, auto records) { return records; }) | weighed;
      },
      total);
  chosen.compare(
      "glom", [&] { return input | sf::glom | sf::flatMap(subtotal) | weighed; },
      [&] { return total_of(copy()); });
  chosen.compare("coalesce", [&] { return input | sf::coalesce(2) | weighed; }, total);
  chosen.compare("cache", [&] { return input | sf::cache | weighed; }, [&] { return total_of(copy()); });
  chosen.compare(
      "zipWithIndex", [&] { return input | sf::zipWithIndex | weighed; },
      [&] {
        return total_of(pairs,
                        [index = number{0}](const entry& pair) mutable { return std::pair{pair, index++}; });
      });
  const auto small = [](const entry& pair) { return pair.second < 500; };
  chosen.compare(
      "zipWithIndexAfterFilter", [&] { return input | sf::filter(small) | sf::zipWithIndex | weighed; },
      [&] {
        return total_of(pairs | std::views::filter(small),
                        [index = number{0}](const entry& pair) mutable { return std::pair{pair, index++}; });
      });
  chosen.compare(
      "zipWithUniqueId", [&] { return input | sf::zipWithUniqueId | weighed; },
      [&, count = input | sf::getNumPartitions] {
        number sum = 0;
        for (number part = 0; part < count; ++part) {
          const auto slice = std::ranges::subrange(pairs.begin() + part * chosen.records() / count,
                                                   pairs.begin() + (part + 1) * chosen.records() / count);
          sum += total_of(slice, [count, id = part - count](const entry& pair) mutable {
            return std::pair{pair, id += count};
          });
        }
        return sum;
      });
}

void offer_two_inputs(row& chosen, const std::vector<entry>& pairs) {
  if (!chosen.is({"unionAll", "zip", "zipPartitions", "cartesian"})) return;
  const auto others = chosen.draw_pairs();
  const auto input = chosen.source(pairs);
  const auto other = chosen.source(others);
  const auto product = [](const entry& a, const entry& b) { return a.second * b.second; };
  const auto dot = [&](auto&& left, auto&& right) {
    return std::array{total_of(
        left, [&, partner = right.begin()](const entry& pair) mutable { return product(pair, *partner++); })};
  };
  const auto serial_dot = [&] { return dot(pairs, others)[0]; };
  const std::span few = std::span{others}.first(4);

  chosen.compare(
      "unionAll", [&] { return input | sf::unionAll(other) | weighed; },
      [&] { return total_of(pairs) + total_of(others); });
  chosen.compare("zip", [&] { return input | sf::zip(other) | sf::map(product) | weighed; }, serial_dot);
  chosen.compare(
      "zipPartitions", [&] { return input | sf::zipPartitions(other, dot) | weighed; }, serial_dot);
  chosen.compare(
      "cartesian",
      [&] { return input | sf::cartesian(sf::parallelize(few, 1)) | sf::map(product) | weighed; },
      [&] {
        return total_of(pairs, [&](const entry& a) {
          return total_of(few, [&](const entry& b) { return product(a, b); });
        });
      });
}

void offer_sampling(row& chosen, const std::vector<entry>& pairs) {
  const auto input = chosen.source(pairs);
  const auto sampled = [&](auto fraction_of) {
    std::mt19937_64 random{1};
    return total_of(
        pairs, [&](const entry& pair) { return std::bernoulli_distribution{fraction_of(pair)}(random); });
  };
  const auto a_tenth = [&] { return sampled([](const entry&) { return 0.1; }); };
  const std::map<number, double> fractions{{0, 0.1}, {1, 0.5}};
  const auto parity = [](const entry& pair) { return pair.second % 2; };

  chosen.compare(
      "sample", [&] { return input | sf::sample(false, 0.1, 1) | sf::count; }, a_tenth, but_for_chance);
  chosen.compare(
      "randomSplit", [&] { return (input | sf::randomSplit({1, 9}, 1)).front() | sf::count; }, a_tenth,
      but_for_chance);
  chosen.compare(
      "sampleByKey",
      [&] { return input | sf::keyBy(parity) | sf::sampleByKey(false, fractions, 1) | sf::count; },
      [&] { return sampled([&](const entry& pair) { return fractions.at(parity(pair)); }); }, but_for_chance);
}

void offer(row& chosen) {
  const auto pairs = chosen.draw_pairs();
  offer_sources(chosen, pairs);
  offer_by_record(chosen, pairs);
  offer_by_partition(chosen, pairs);
  offer_two_inputs(chosen, pairs);
  offer_sampling(chosen, pairs);
}

int main(int argc, char* argv[]) { return run(argc, argv, offer); }
