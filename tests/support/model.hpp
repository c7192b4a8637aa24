#pragma once

// Inputs, and the plain serial code that results are compared with.

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace test {

using number = std::int64_t;
using numbers = std::vector<number>;
using entry = std::pair<number, number>;
using entries = std::vector<entry>;
using strings = std::vector<std::string>;

/// 0, 1, ... up to but not including `end`.
inline numbers up_to(number end) {
  numbers result(static_cast<std::size_t>(end));
  std::iota(result.begin(), result.end(), 0);
  return result;
}

/// Numbers that repeat from a seed with any standard library.
class dice {
 public:
  explicit dice(std::uint64_t seed) : engine_(seed) {}

  number below(number bound) { return static_cast<number>(engine_() % static_cast<std::uint64_t>(bound)); }

  template <class Range>
  auto pick(const Range& choices) {
    return choices[engine_() % std::size(choices)];
  }

 private:
  std::mt19937_64 engine_;
};

/// Random keys below `keys`. Each value is its position, so that any change of order shows.
inline entries random_entries(number size, number keys, std::uint64_t seed) {
  dice random(seed);
  entries result;
  for (number i = 0; i < size; ++i) result.emplace_back(random.below(keys), i);
  return result;
}

template <class T>
std::vector<T> sorted(std::vector<T> records) {
  std::stable_sort(records.begin(), records.end());
  return records;
}

/// Stable, so it keeps the order of each key's values.
template <class Pair, class Order = std::less<>>
std::vector<Pair> sorted_by_key(std::vector<Pair> records, Order order = {}) {
  std::stable_sort(records.begin(), records.end(),
                   [&](const Pair& a, const Pair& b) { return order(a.first, b.first); });
  return records;
}

/// Each key with its values in order, sorted by key.
template <class K, class V>
std::vector<std::pair<K, std::vector<V>>> grouped(const std::vector<std::pair<K, V>>& records) {
  std::map<K, std::vector<V>> groups;
  for (const auto& [key, value] : records) groups[key].push_back(value);
  return {groups.begin(), groups.end()};
}

/// Each key with its values folded from the left, sorted by key.
template <class K, class V, class F>
std::vector<std::pair<K, V>> reduced(const std::vector<std::pair<K, V>>& records, F reducer) {
  std::vector<std::pair<K, V>> result;
  for (const auto& [key, value] : sorted_by_key(records)) {
    if (result.empty() || result.back().first != key)
      result.emplace_back(key, value);
    else
      result.back().second = reducer(result.back().second, value);
  }
  return result;
}

/// The partitions that a collection is cut into.
template <class T>
std::vector<std::vector<T>> sliced(const std::vector<T>& records, number partitions) {
  std::vector<std::vector<T>> slices;
  slices.reserve(static_cast<std::size_t>(partitions));
  const number size = std::ssize(records);
  for (number i = 0; i < partitions; ++i)
    slices.emplace_back(records.begin() + i * size / partitions,
                        records.begin() + (i + 1) * size / partitions);
  return slices;
}

template <class T>
std::vector<T> flattened(const std::vector<std::vector<T>>& partitions) {
  std::vector<T> all;
  for (const auto& partition : partitions) all.insert(all.end(), partition.begin(), partition.end());
  return all;
}

/// A reducer that is associative but not commutative, so its result tells the order in which values met. Each
/// number stands for the function `x -> high * x + low` on 32 bits, and they are composed.
struct compose {
  number operator()(number first, number second) const {
    const auto scale = [](number f) { return static_cast<std::uint32_t>(f >> 32); };
    const auto shift = [](number f) { return static_cast<std::uint32_t>(f); };
    const std::uint32_t high = scale(first) * scale(second);
    const std::uint32_t low = scale(second) * shift(first) + shift(second);
    return static_cast<number>(std::uint64_t{high} << 32 | low);
  }

  static constexpr number neutral = number{1} << 32;

  /// An operand that can be undone, so that no earlier one is forgotten.
  static number operand(number seed) {
    return static_cast<number>((static_cast<std::uint64_t>(seed) + 1) * 0xd1342543de82ef95) | neutral;
  }
};

/// The same keys, with values fit for `compose`.
template <class K>
std::vector<std::pair<K, number>> with_operands(std::vector<std::pair<K, number>> records) {
  for (auto& record : records) record.second = compose::operand(record.second);
  return records;
}

/// Lines as `textFile` defines them, but for the byte-order mark.
inline strings lines_in(const std::string& text) {
  strings lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t stop = std::min(text.find_first_of("\r\n", start), text.size());
    lines.push_back(text.substr(start, stop - start));
    start = stop + (text.compare(stop, 2, "\r\n") == 0 ? 2 : 1);
  }
  return lines;
}

inline std::string random_text(dice& random, number size, std::string_view alphabet) {
  std::string text;
  while (std::ssize(text) < size) text += random.pick(alphabet);
  return text;
}

}  // namespace test
