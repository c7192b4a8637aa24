#pragma once

// The plain serial forms of the keyed operators. Each returns the container that it works in, with no copy.

#include "records.hpp"

namespace sweep::serial {

template <class K, class V>
hash_map<K, V> sums(const std::vector<std::pair<K, V>>& pairs) {
  hash_map<K, V> sums;
  for (const auto& [key, value] : pairs) {
    V& sum = sums[key];
    sum = sum + value;
  }
  return sums;
}

template <class K, class V>
hash_map<K, std::vector<V>> groups(const std::vector<std::pair<K, V>>& pairs) {
  hash_map<K, std::vector<V>> groups;
  for (const auto& [key, value] : pairs) groups[key].push_back(value);
  return groups;
}

template <class K, class V>
hash_set<K> keys(const std::vector<std::pair<K, V>>& pairs) {
  hash_set<K> keys;
  for (const auto& pair : pairs) keys.insert(pair.first);
  return keys;
}

template <class Pair>
std::vector<Pair> sorted(std::vector<Pair> pairs) {
  std::ranges::stable_sort(
      pairs, [](const Pair& a, const Pair& b) { return comparable(a.first) < comparable(b.first); });
  return pairs;
}

/// Calls `visit(key, value, partner)` for each pair on the left, with a null partner if it has none. It may
/// rely on the right's keys being unique, which stagefuse cannot.
template <class K, class V>
void match(const std::vector<std::pair<K, V>>& left, const std::vector<std::pair<K, V>>& right, auto visit) {
  const hash_map<K, V> index(right.begin(), right.end(), right.size());
  for (const auto& [key, value] : left) {
    const auto found = index.find(key);
    visit(key, value, found == index.end() ? nullptr : &found->second);
  }
}

template <class K, class V>
auto joined(const std::vector<std::pair<K, V>>& left, const std::vector<std::pair<K, V>>& right) {
  std::vector<std::pair<K, std::pair<V, V>>> rows;
  rows.reserve(left.size());
  match(left, right, [&](const K& key, const V& value, const V* partner) {
    if (partner != nullptr) rows.emplace_back(key, std::pair{value, *partner});
  });
  return rows;
}

}  // namespace sweep::serial
