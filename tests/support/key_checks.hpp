#pragma once

// One check for any type of key. The caller lists keys in ascending order, and the model works on their ranks
// alone, so it shares no idea of equality or order with the library.

#include "support/datasets.hpp"

#include <functional>
#include <vector>

namespace test {

/// What the shuffle made of (rank, position) records, each with its key turned back into a rank.
struct keyed_results {
  entries reduced;
  entries grouped;
  entries sorted;
};

using keyed_job = std::function<keyed_results(const sf::context&, const entries&, number partitions)>;

inline void check_ranks(number ranks, const keyed_job& run) {
  const entries input = with_operands(random_entries(20 * ranks + 2000, ranks, 1));
  // A table with room to spare, one that is always full, and one that the keys nearly fill.
  for (const auto& [threads, combine_keys] : entries{{1, 0}, {2, 4}, {8, 2 * ranks}}) {
    CAPTURE(threads, combine_keys);
    const sf::context ctx = make_context({.threads = threads, .tuning = {.combine_keys = combine_keys}});
    const keyed_results results = run(ctx, input, 3);
    CHECK(sorted(results.reduced) == reduced(input, compose{}));
    CHECK(sorted(results.grouped) == reduced(input, compose{}));
    CHECK(results.sorted == sorted_by_key(input));
  }
}

/// `ascending` holds, for each key, its spellings that count as equal. `same` tells one spelling from all
/// others.
template <class K, class Same = std::equal_to<>>
void check_key_spellings(const std::vector<std::vector<K>>& ascending, Same same = {}) {
  using record = std::pair<K, number>;
  const auto ranked = [&](const std::vector<record>& records) {
    entries result;
    for (const record& each : records) {
      number rank = -1;
      for (std::size_t i = 0; i < ascending.size(); ++i) {
        for (const K& spelling : ascending[i])
          rank = same(spelling, each.first) ? static_cast<number>(i) : rank;
      }
      result.emplace_back(rank, each.second);
    }
    return result;
  };
  check_ranks(std::ssize(ascending), [&](const sf::context& ctx, const entries& input, number partitions) {
    std::vector<record> records;
    for (const auto& [rank, value] : input) {
      const std::vector<K>& spellings = ascending[static_cast<std::size_t>(rank)];
      records.emplace_back(spellings[records.size() % spellings.size()], value);
    }
    const auto source = sf::parallelize(ctx, std::move(records), partitions);
    std::vector<record> groups;
    for (const auto& [key, values] : source | sf::groupByKey | sf::collect)
      groups.emplace_back(key, std::accumulate(values.begin(), values.end(), compose::neutral, compose{}));
    return keyed_results{ranked(records_of(source | sf::reduceByKey(compose{}))), ranked(groups),
                         ranked(records_of(source | sf::sortByKey))};
  });
}

template <class K, class Same = std::equal_to<>>
void check_keys(const std::vector<K>& ascending, Same same = {}) {
  std::vector<std::vector<K>> spellings;
  spellings.reserve(ascending.size());
  for (const K& key : ascending) spellings.emplace_back(1, key);
  check_key_spellings(spellings, same);
}

}  // namespace test
