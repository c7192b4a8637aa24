// The other operators that match the keys of two inputs.

#include "row.hpp"
#include "serial.hpp"

using namespace sweep;

using maybe = std::optional<number>;

/// Keeps the unmatched pairs of a side if the other side's type can be missing.
template <class Left, class Right>
auto outer_join(const std::vector<entry>& pairs, const std::vector<entry>& others) {
  hash_map<number, std::pair<number, bool>> index(others.size());
  for (const auto& [key, value] : others) index[key] = {value, false};
  std::vector<std::pair<number, std::pair<Left, Right>>> rows;
  rows.reserve(pairs.size() + others.size());
  for (const auto& [key, value] : pairs) {
    if (const auto found = index.find(key); found != index.end()) {
      rows.emplace_back(key, std::pair{value, found->second.first});
      found->second.second = true;
    } else if constexpr (std::same_as<Right, maybe>) {
      rows.emplace_back(key, std::pair{value, std::nullopt});
    }
  }
  if constexpr (std::same_as<Left, maybe>) {
    for (const auto& [key, partner] : index) {
      if (!partner.second) rows.emplace_back(key, std::pair{std::nullopt, partner.first});
    }
  }
  return rows;
}

/// `keep(pair)` for each pair whose key the other side lacks.
auto unmatched(const std::vector<entry>& pairs, const std::vector<entry>& others, auto keep) {
  const auto unwanted = serial::keys(others);
  std::vector<decltype(keep(entry{}))> kept;
  kept.reserve(pairs.size());
  for (const entry& pair : pairs) {
    if (!unwanted.contains(pair.first)) kept.push_back(keep(pair));
  }
  return kept;
}

void offer(row& chosen) {
  const auto pairs = chosen.draw_pairs();
  const auto others = chosen.draw_other();
  const auto input = chosen.source(pairs);

  chosen.compare(
      "broadcastJoin", [&] { return input | sf::broadcastJoin(others) | sf::collect; },
      [&] { return serial::joined(pairs, others); });
  chosen.compare(
      "leftOuterJoin", [&] { return input | sf::leftOuterJoin(others) | sf::collect; },
      [&] { return outer_join<number, maybe>(pairs, others); }, in_any_order);
  chosen.compare(
      "rightOuterJoin", [&] { return input | sf::rightOuterJoin(others) | sf::collect; },
      [&] { return outer_join<maybe, number>(pairs, others); }, in_any_order);
  chosen.compare(
      "fullOuterJoin", [&] { return input | sf::fullOuterJoin(others) | sf::collect; },
      [&] { return outer_join<maybe, maybe>(pairs, others); }, in_any_order);
  chosen.compare(
      "cogroup", [&] { return input | sf::cogroup(others) | sf::collect; },
      [&] {
        hash_map<number, std::pair<std::vector<number>, std::vector<number>>> groups;
        for (const auto& [key, value] : pairs) groups[key].first.push_back(value);
        for (const auto& [key, value] : others) groups[key].second.push_back(value);
        return groups;
      },
      in_any_order);
  chosen.compare(
      "subtractByKey", [&] { return input | sf::subtractByKey(others) | sf::collect; },
      [&] { return unmatched(pairs, others, [](entry pair) { return pair; }); }, in_any_order);
  chosen.compare(
      "subtract", [&] { return input | sf::keys | sf::subtract(others | sf::keys) | sf::collect; },
      [&] { return unmatched(pairs, others, [](entry pair) { return pair.first; }); }, in_any_order);
  chosen.compare(
      "intersection", [&] { return input | sf::keys | sf::intersection(others | sf::keys) | sf::collect; },
      [&] {
        auto unseen = serial::keys(others);
        std::vector<number> both;
        for (const entry& pair : pairs) {
          if (unseen.erase(pair.first) != 0) both.push_back(pair.first);
        }
        return both;
      },
      in_any_order);
}

int main(int argc, char* argv[]) { return run(argc, argv, offer); }
