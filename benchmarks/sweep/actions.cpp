// The actions that need no shuffle and write no file.

#include "row.hpp"

using namespace sweep;

struct moments {
  double count, mean, squares;
};

/// In two passes, which is as accurate as stagefuse's one.
moments moments_of(const std::vector<number>& numbers) {
  const auto count = static_cast<double>(numbers.size());
  const double mean = static_cast<double>(total_of(numbers)) / count;
  double squares = 0;
  for (const number n : numbers) squares += (static_cast<double>(n) - mean) * (static_cast<double>(n) - mean);
  return {count, mean, squares};
}

void offer_folds(row& chosen, const std::vector<number>& numbers) {
  const auto input = chosen.source(numbers);
  const auto total = [&] { return total_of(numbers); };
  const auto even = [](number n) { return n % 2 == 0; };
  const std::plus add;
  chosen.compare(
      "count", [&] { return input | sf::filter(even) | sf::count; },
      [&] { return std::ranges::count_if(numbers, even); });
  chosen.compare("sum", [&] { return input | sf::sum; }, total);
  chosen.compare("reduce", [&] { return input | sf::reduce(add); }, total);
  chosen.compare("fold", [&] { return input | sf::fold(number{0}, add); }, total);
  chosen.compare("aggregate", [&] { return input | sf::aggregate(number{0}, add, add); }, total);
  chosen.compare("treeReduce", [&] { return input | sf::treeReduce(add); }, total);
  chosen.compare("treeAggregate", [&] { return input | sf::treeAggregate(number{0}, add, add); }, total);
  chosen.compare("min", [&] { return input | sf::min; }, [&] { return std::ranges::min(numbers); });
  chosen.compare("max", [&] { return input | sf::max; }, [&] { return std::ranges::max(numbers); });
}

void offer_statistics(row& chosen, const std::vector<number>& numbers) {
  const auto input = chosen.source(numbers);
  const auto variance = [&](double fewer) {
    const moments found = moments_of(numbers);
    return found.squares / (found.count - fewer);
  };
  chosen.compare(
      "mean", [&] { return input | sf::mean; },
      [&] { return static_cast<double>(total_of(numbers)) / static_cast<double>(numbers.size()); },
      but_for_rounding);
  chosen.compare(
      "variance", [&] { return input | sf::variance; }, [&] { return variance(0); }, but_for_rounding);
  chosen.compare(
      "stdev", [&] { return input | sf::stdev; }, [&] { return std::sqrt(variance(0)); }, but_for_rounding);
  chosen.compare(
      "sampleVariance", [&] { return input | sf::sampleVariance; }, [&] { return variance(1); },
      but_for_rounding);
  chosen.compare(
      "sampleStdev", [&] { return input | sf::sampleStdev; }, [&] { return std::sqrt(variance(1)); },
      but_for_rounding);
  chosen.compare(
      "stats",
      [&] {
        const auto found = input | sf::stats;
        return found.variance + static_cast<double>(found.max - found.min);
      },
      [&] {
        return variance(0) + static_cast<double>(std::ranges::max(numbers) - std::ranges::min(numbers));
      },
      but_for_rounding);

  std::vector<double> edges(17);
  for (std::size_t i = 0; i < edges.size(); ++i)
    edges[i] = static_cast<double>(possible_keys(chosen.records())) * static_cast<double>(i) / 16;
  chosen.compare(
      "histogram", [&] { return (input | sf::histogram(edges)).counts; },
      [&] {
        std::vector<number> counts(edges.size() - 1);
        for (const number n : numbers)
          ++counts[static_cast<std::size_t>(std::ranges::upper_bound(edges, static_cast<double>(n)) -
                                            edges.begin() - 1)];
        return counts;
      });
}

void offer_choosing(row& chosen, const std::vector<number>& numbers) {
  constexpr std::size_t wanted = 100;
  const auto input = chosen.source(numbers);
  const auto best = [&](auto order) {
    std::vector<number> kept(wanted);
    std::ranges::partial_sort_copy(numbers, kept, order);
    return kept;
  };
  // Only a number that is not there makes these read everything.
  const auto negative = [](number n) { return n < 0; };
  const auto none_negative = [&] { return std::ranges::none_of(numbers, negative); };
  const std::vector<number> last{-1};
  const auto half = numbers.size() / 2;

  chosen.compare("top", [&] { return input | sf::top(wanted); }, [&] { return best(std::greater{}); });
  chosen.compare(
      "takeOrdered", [&] { return input | sf::takeOrdered(wanted); }, [&] { return best(std::less{}); });
  chosen.compare(
      "take", [&] { return input | sf::take(static_cast<number>(half)); },
      [&] { return std::vector(numbers.data(), numbers.data() + half); });
  chosen.compare("isEmpty", [&] { return input | sf::filter(negative) | sf::isEmpty; }, none_negative);
  chosen.compare(
      "first", [&] { return input | sf::filter(negative) | sf::unionAll(last) | sf::first; },
      [&] {
        const auto found = std::ranges::find_if(numbers, negative);
        return found != numbers.end() ? *found : last.front();
      });
  chosen.compare(
      "takeSample", [&] { return input | sf::takeSample(false, wanted, 1); },
      [&] {
        std::vector<number> kept(wanted);
        std::mt19937_64 random{1};
        std::ranges::sample(numbers, kept.begin(), wanted, random);
        return kept;
      },
      [](const std::vector<number>& kept) { return summary{kept.size()}; });
}

void offer_visiting(row& chosen, const std::vector<number>& numbers) {
  const auto input = chosen.source(numbers);
  const auto total = [&] { return total_of(numbers); };
  chosen.compare("toLocalIterator", [&] { return total_of(input | sf::toLocalIterator); }, total);
  chosen.compare(
      "foreach",
      [&] {
        const sf::accumulator<number> sum;
        input | sf::foreach ([sum](number n) { sum.add(n); });
        return sum.value();
      },
      total);
  chosen.compare(
      "foreachPartition",
      [&] {
        const sf::accumulator<number> sum;
        input | sf::foreachPartition([sum](auto&& records) { sum.add(total_of(records)); });
        return sum.value();
      },
      total);
}

void offer_pairs(row& chosen, std::vector<entry>& pairs) {
  const number wanted = pairs.front().first;
  chosen.compare(
      "lookup", [&] { return chosen.source(pairs) | sf::lookup(wanted); },
      [&] {
        std::vector<number> values;
        for (const auto& [key, value] : pairs) {
          if (key == wanted) values.push_back(value);
        }
        return values;
      });

  if (!chosen.is({"collectAsMap"})) return;
  number position = 0;
  for (entry& pair : pairs)
    pair.first = pair.first * chosen.records() + position++;  // A key must not repeat.
  chosen.compare(
      "collectAsMap", [&] { return chosen.source(pairs) | sf::collectAsMap; },
      [&] { return hash_map<number, number>(pairs.begin(), pairs.end(), pairs.size()); }, in_any_order);
}

void offer(row& chosen) {
  auto pairs = chosen.draw_pairs();
  const auto keys = std::views::keys(pairs);
  const std::vector<number> numbers(keys.begin(), keys.end());
  offer_folds(chosen, numbers);
  offer_statistics(chosen, numbers);
  offer_choosing(chosen, numbers);
  offer_visiting(chosen, numbers);
  offer_pairs(chosen, pairs);
}

int main(int argc, char* argv[]) { return run(argc, argv, offer); }
