#pragma once

// The sweep's keys and values, and how they are drawn.

#include "common/answers.hpp"

#include <boost/pfr/core.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <ranges>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace sweep {

using number = std::int64_t;
using entry = std::pair<number, number>;

// Each kind makes a key or value from a number. Keys keep the numbers' order.

struct integer {
  static number make(number id) { return id; }
};

struct short_string {
  static std::string make(number id) { return "k" + std::to_string(1'000'000'000 + id); }
};

/// Of 48 bytes, most of them shared, as in paths and addresses.
struct long_string {
  static std::string make(number id) {
    return "warehouse/inventory/items/by-article/" + short_string::make(id);
  }
};

struct tuple {
  static auto make(number id) { return std::tuple{static_cast<std::int32_t>(id / 1000), id % 1000}; }
};

struct aggregate {
  std::int32_t region;
  std::string name;

  static aggregate make(number id) {
    return {static_cast<std::int32_t>(id / 1000), short_string::make(id % 1000)};
  }
};

struct large_value {
  std::array<number, 25> parts;

  static large_value make(number value) {
    large_value made{};
    std::iota(made.parts.begin(), made.parts.end(), value);
    return made;
  }

  friend large_value operator+(large_value a, const large_value& b) {
    std::ranges::transform(a.parts, b.parts, a.parts.begin(), std::plus{});
    return a;
  }
};

inline number possible_keys(number records) { return std::max<number>(records / 10, 2); }

inline std::vector<number> shuffled(number first, number count, std::mt19937_64& random) {
  std::vector<number> ids(static_cast<std::size_t>(count));
  std::iota(ids.begin(), ids.end(), first);
  std::ranges::shuffle(ids, random);
  return ids;
}

inline std::vector<number> draw_keys(const std::string& spread, number records, std::mt19937_64& random) {
  if (spread == "unique") return shuffled(0, records, random);
  const number possible = possible_keys(records);
  std::vector<number> ids(static_cast<std::size_t>(records), possible / 2);
  if (spread == "uniform" || spread == "sorted") {
    for (number& id : ids) id = std::uniform_int_distribution<number>{0, possible - 1}(random);
    if (spread == "sorted") std::ranges::sort(ids);
  } else if (spread == "zipf") {
    // A uniform logarithm makes rank r come up about in proportion to 1 / r.
    const std::vector<number> by_rank = shuffled(0, possible, random);
    std::uniform_real_distribution<double> logarithm{0, std::log(static_cast<double>(possible))};
    for (number& id : ids) id = by_rank.at(static_cast<std::size_t>(std::exp(logarithm(random))) - 1);
  } else if (spread != "equal") {
    throw std::invalid_argument{"keys are uniform, zipf, sorted, equal or unique, not " + spread};
  }
  return ids;
}

template <class Key, class Value>
auto with_values(const std::vector<number>& ids, std::mt19937_64& random) {
  std::vector<std::pair<decltype(Key::make(0)), decltype(Value::make(0))>> pairs;
  pairs.reserve(ids.size());
  for (const number id : ids)
    pairs.emplace_back(Key::make(id), Value::make(static_cast<number>(random() % 1000)));
  return pairs;
}

/// A hash of any record, which depends on the order of its parts.
template <class T>
std::uint64_t digest(const T& value) {
  if constexpr (requires { bench::as_word(value); }) {
    return bench::hash_row(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? digest(*value) : 0;
  } else if constexpr (std::ranges::range<T>) {
    std::uint64_t hash = 1;
    for (const auto& element : value) hash = bench::mix(hash + digest(element));
    return hash;
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return std::apply([](const auto&... parts) { return bench::hash_row(digest(parts)...); }, value);
  } else {
    return digest(boost::pfr::structure_tie(value));
  }
}

/// What the serial programs need to hash, compare and order the keys that the standard library cannot.
struct key_hash {
  static std::size_t combined(const auto& a, const auto& b) noexcept {
    return key_hash{}(a) * 1'000'003 + key_hash{}(b);
  }

  template <class Key>
  std::size_t operator()(const Key& key) const noexcept(std::integral<Key>) {
    if constexpr (requires { std::hash<Key>{}; }) {
      return std::hash<Key>{}(key);
    } else {
      const auto& [first, second] = key;
      return combined(first, second);
    }
  }
};

const auto& comparable(const auto& key) { return key; }
inline auto comparable(const aggregate& key) { return std::tie(key.region, key.name); }

struct key_equal {
  bool operator()(const auto& a, const auto& b) const { return comparable(a) == comparable(b); }
};

template <class Key, class Value>
using hash_map = std::unordered_map<Key, Value, key_hash, key_equal>;

template <class Key>
using hash_set = std::unordered_set<Key, key_hash, key_equal>;

}  // namespace sweep
