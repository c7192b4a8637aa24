#pragma once

// Turns a result into a few numbers that every engine must agree on. A row's hash depends on all its fields
// and on their order, and the hashes are added up, so rows may come in any order but not be paired wrongly.
// peers/protocol.py and peers/spark/Answers.scala compute the same numbers.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>

namespace bench {

inline std::uint64_t mix(std::uint64_t word) {
  const std::uint64_t product = (word ^ (word >> 32)) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 29);
}

std::uint64_t as_word(std::integral auto number) { return static_cast<std::uint64_t>(number); }

/// Mixes in eight bytes at a time, last first, which NumPy can do for a whole column at once.
inline std::uint64_t as_word(std::string_view text) {
  std::uint64_t hash = 0;
  for (std::size_t index = text.size(); index-- > 0;) {
    hash += std::uint64_t{static_cast<unsigned char>(text[index])} << (8 * (index % 8));
    if (index % 8 == 0) hash = mix(hash);
  }
  return hash;
}

std::uint64_t hash_row(const auto&... fields) {
  std::uint64_t hash = 1;
  ((hash = mix(mix(hash + as_word(fields)))), ...);
  return hash;
}

std::uint64_t total(const auto& rows, auto hash) {
  std::uint64_t sum = 0;
  for (const auto& row : rows) sum += hash(row);
  return sum;
}

/// The numbers with spaces between them, and every digit that a double has.
std::string spaced(const auto&... numbers) {
  std::ostringstream text;
  text.precision(std::numeric_limits<double>::max_digits10);
  ((text << numbers << ' '), ...);
  return text.str();
}

namespace answer {

std::string unordered(const auto& rows, auto hash) { return spaced(std::size(rows), total(rows, hash)); }

inline constexpr auto of_number = [](auto number) { return spaced(number); };

inline constexpr auto of_keys = [](const auto& keys) {
  return unordered(keys, [](const auto& key) { return hash_row(key); });
};

inline constexpr auto of_pairs = [](const auto& rows) {
  return unordered(rows, [](const auto& row) { return hash_row(row.first, row.second); });
};

/// Ties each key to its position, but not each value: the peers' sorts are not stable.
inline constexpr auto of_sorted = [](const auto& rows) {
  std::uint64_t position = 0;
  return of_pairs(rows) +
         spaced(total(rows, [&](const auto& row) { return hash_row(row.first, position++); }));
};

inline constexpr auto of_groups = [](const auto& groups) {
  return unordered(groups, [](const auto& group) {
    return hash_row(group.first, total(group.second, [](auto value) { return hash_row(value); }));
  });
};

inline constexpr auto of_joined = [](const auto& rows) {
  return unordered(rows,
                   [](const auto& row) { return hash_row(row.first, row.second.first, row.second.second); });
};

/// The input is in whole tenths, so rounding to them undoes whatever the order of additions changed.
inline constexpr auto of_stations = [](const auto& stations) {
  return unordered(stations, [](const auto& station) {
    const auto tenths = [](double degrees) { return std::llround(degrees * 10); };
    const auto& [name, readings] = station;
    return hash_row(name, tenths(readings.low), tenths(readings.sum), tenths(readings.high), readings.count);
  });
};

/// Floats cannot be hashed, so each rank is weighted by a signed hash of its page.
inline constexpr auto of_ranks = [](const auto& ranks) {
  double sum = 0;
  for (const auto& [page, rank] : ranks) {
    sum += rank * static_cast<double>(static_cast<std::int64_t>(hash_row(page)) >> 48);
  }
  return spaced(std::size(ranks), sum);
};

inline constexpr auto of_points = [](const auto& points) {
  std::string coordinates;
  for (const auto& [x, y, z] : points) coordinates += spaced(x, y, z);
  return coordinates;
};

}  // namespace answer
}  // namespace bench
