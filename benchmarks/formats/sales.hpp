#pragma once

// The job that every format is timed on: totals by city, from the files of harness/generate_sales.py.

#include "common/answers.hpp"

#include <stagefuse/stagefuse.hpp>

#include <boost/hana/define_struct.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

namespace sf = stagefuse;

namespace bench {

struct sale {
  BOOST_HANA_DEFINE_STRUCT(sale, (std::string_view, city), (std::int64_t, quantity), (double, price));
};

struct totals {
  std::int64_t rows;
  std::int64_t units;
  double price;

  friend totals operator+(const totals& a, const totals& b) {
    return {a.rows + b.rows, a.units + b.units, a.price + b.price};
  }
};

/// `units` gives the integer to add up for a row.
auto totals_by_city(auto&& rows, auto units) {
  const auto keyed = [=](const auto& row) {
    return std::pair{std::string_view(row.city), totals{1, units(row), row.price}};
  };
  return std::forward<decltype(rows)>(rows) | sf::map(keyed) | sf::reduceByKey(std::plus{}) | sf::collect;
}

auto totals_by_city(auto&& rows) {
  return totals_by_city(std::forward<decltype(rows)>(rows), [](const auto& row) { return row.quantity; });
}

namespace answer {

/// Prices are in whole cents, so rounding to them undoes whatever the order of additions changed.
inline constexpr auto of_totals = [](const auto& cities) {
  return unordered(cities, [](const auto& city) {
    const auto& [name, sum] = city;
    return hash_row(name, sum.rows, sum.units, std::llround(sum.price * 100));
  });
};

}  // namespace answer
}  // namespace bench
