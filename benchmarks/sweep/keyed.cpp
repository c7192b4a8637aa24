// The other operators and actions that bring a key's records together, from one input.

#include "row.hpp"
#include "serial.hpp"

using namespace sweep;

void offer_combining(row& chosen, const std::vector<entry>& pairs) {
  const auto input = chosen.source(pairs);
  const auto sums = [&] { return serial::sums(pairs); };
  const auto counts = [&] {
    hash_map<number, number> counted;
    for (const entry& pair : pairs) ++counted[pair.first];
    return counted;
  };
  const std::plus add;
  chosen.compare(
      "foldByKey", [&] { return input | sf::foldByKey(number{0}, add) | sf::collect; }, sums, in_any_order);
  chosen.compare(
      "aggregateByKey",
      [&] {
        return input |
               sf::aggregateByKey(
                   number{0}, [](number count, number) { return count + 1; }, add) |
               sf::collect;
      },
      counts, in_any_order);
  chosen.compare(
      "combineByKey",
      [&] { return input | sf::combineByKey([](number value) { return value; }, add, add) | sf::collect; },
      sums, in_any_order);
  chosen.compare(
      "reduceByKeyLocally", [&] { return input | sf::reduceByKeyLocally(add); }, sums, in_any_order);
  chosen.compare("countByKey", [&] { return input | sf::countByKey; }, counts, in_any_order);
  chosen.compare("countByValue", [&] { return input | sf::keys | sf::countByValue; }, counts, in_any_order);
  chosen.compare(
      "countApproxDistinct", [&] { return input | sf::keys | sf::countApproxDistinct; },
      [&] { return std::ssize(serial::keys(pairs)); },
      [](number count) { return summary{0, static_cast<double>(count), 0.25 * static_cast<double>(count)}; });
}

void offer_grouping(row& chosen, const std::vector<entry>& pairs) {
  const auto input = chosen.source(pairs);
  chosen.compare(
      "groupBy", [&] { return input | sf::groupBy(&entry::first) | sf::collect; },
      [&] {
        hash_map<number, std::vector<entry>> groups;
        for (const entry& pair : pairs) groups[pair.first].push_back(pair);
        return groups;
      },
      in_any_order);

  const auto fold_group = [](number key, auto&& values) {
    return entry{key, static_cast<number>(digest(values))};
  };
  chosen.compare(
      "mapGroups", [&] { return input | sf::mapGroups(fold_group) | sf::collect; },
      [&] {
        std::vector<entry> folded;
        for (const auto& [key, values] : serial::groups(pairs)) folded.push_back(fold_group(key, values));
        return folded;
      },
      in_any_order);
}

void offer_placing(row& chosen, const std::vector<entry>& pairs) {
  constexpr number count = 8;
  const auto input = chosen.source(pairs);
  const auto dealt = [&](auto place) {
    std::vector<std::vector<entry>> parts(count);
    for (const entry& pair : pairs)
      parts[static_cast<std::size_t>(place(pair.first) % count)].push_back(pair);
    return parts;
  };
  const auto total = [](const auto& parts) {
    return total_of(parts, [](const auto& part) { return total_of(part); });
  };
  chosen.compare(
      "partitionBy", [&] { return input | sf::partitionBy(count) | weighed; },
      [&] { return total(dealt(std::identity{})); });
  chosen.compare(
      "repartition", [&] { return input | sf::repartition(count) | weighed; },
      [&] { return total(dealt([next = number{0}](number) mutable { return next++; })); });
  chosen.compare(
      "repartitionAndSortWithinPartitions",
      [&] { return input | sf::repartitionAndSortWithinPartitions(count) | weighed; },
      [&] {
        auto parts = dealt(std::identity{});
        for (auto& part : parts) part = serial::sorted(std::move(part));
        return total(parts);
      });
  chosen.compare(
      "sortBy", [&] { return input | sf::sortBy(&entry::first) | sf::collect; },
      [&] { return serial::sorted(pairs); });
}

void offer(row& chosen) {
  const auto pairs = chosen.draw_pairs();
  offer_combining(chosen, pairs);
  offer_grouping(chosen, pairs);
  offer_placing(chosen, pairs);
}

int main(int argc, char* argv[]) { return run(argc, argv, offer); }
