#pragma once

// Sampling. For one seed and partitioning, the same records are picked each time.

#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include <stagefuse/core/dataset.hpp>
#include <stagefuse/core/random.hpp>
#include <stagefuse/core/step.hpp>

namespace stagefuse {
namespace detail {

inline double checked_fraction(const char* name, double fraction, bool with_replacement) {
  if (is_nan(fraction) || fraction < 0 || fraction > (with_replacement ? 1e9 : 1)) {
    fail({name, ": the fraction must be between 0 and ", with_replacement ? "1e9" : "1", ", not ", fraction});
  }
  return fraction;
}

struct same_fraction {
  double operator()(const auto&) const noexcept { return fraction; }
  std::string text() const { return message({fraction}); }

  double fraction;
};

template <class Map>
struct fraction_by_key {
  double operator()(const auto& record) const {
    const auto found = fractions->find(detail::own(record.first));
    if (found == fractions->end())
      fail({"sampleByKey: a record's key is not among the ", fractions->size(), " given a fraction"});
    return found->second;
  }

  std::string text() const { return message({fractions->size(), " fractions"}); }

  std::shared_ptr<const Map> fractions;
};

template <class In, class Fraction>
struct sample_operator {
  using reference = read_only_t<In>;

  void describe(layout& shape) const {
    shape.add_operator(name);
    shape.operators.back().detail =
        message({fraction_of.text(), with_replacement ? " with replacement" : "", ", seed ", seed});
  }

  void start(std::int64_t partition, std::int64_t) noexcept {
    random = random_numbers(seed, partition);
    random.start_arrivals();
  }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(reference record, Next& next) {
    const double share = fraction_of(record);
    for (std::int64_t copies = with_replacement ? random.poisson(share) : random.uniform() < share;
         copies > 0; --copies) {
      if (!next(record)) return false;
    }
    return true;
  }

  const char* name;
  bool with_replacement;
  Fraction fraction_of;
  std::uint64_t seed;
  random_numbers random{};
};

/// Keeps the records whose random number lies in [low, high). Splits draw the same numbers, so they are
/// disjoint.
template <class In>
struct split_operator {
  using reference = In;

  void describe(layout& shape) const {
    shape.add_operator("randomSplit");
    shape.operators.back().detail = message({low, " to ", high, ", seed ", seed});
  }

  void start(std::int64_t partition, std::int64_t) noexcept { random = random_numbers(seed, partition); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    const double drawn = random.uniform();
    return drawn < low || drawn >= high || next(static_cast<In>(record));
  }

  double low;
  double high;
  std::uint64_t seed;
  random_numbers random{};
};

/// The running totals of the weights, from 0 to exactly 1.
inline std::vector<double> split_points(const std::vector<double>& weights) {
  std::vector<double> points{0};
  for (const double weight : weights) {
    if (is_nan(weight) || weight < 0) fail({"randomSplit: a weight cannot be ", weight});
    points.push_back(points.back() + weight);
  }
  const double total = points.back();
  if (total <= 0 || total > std::numeric_limits<double>::max()) {
    fail({"randomSplit: the ", weights.size(), " weights must have a positive, finite sum, not ", total});
  }
  for (double& point : points) point = point == total ? 1 : point / total;
  return points;
}

}  // namespace detail

/// Narrow. Keeps each record with probability `fraction` or, with replacement, that many times on average.
/// Keeps the order and the partitioner.
inline auto sample(bool with_replacement, double fraction, std::uint64_t seed) {
  detail::checked_fraction("sample", fraction, with_replacement);
  return detail::step{[=]<class P>(P input) {
    return std::move(input).then(detail::sample_operator<detail::reference_t<P>, detail::same_fraction>{
        "sample", with_replacement, {fraction}, seed});
  }};
}

/// Narrow. As `sample`, with a map from each key to its fraction. A key that is not in the map is an error.
template <class Map>
  requires std::convertible_to<typename Map::mapped_type, double>
auto sampleByKey(bool with_replacement, Map fractions, std::uint64_t seed) {
  for (const auto& entry : fractions) detail::checked_fraction("sampleByKey", entry.second, with_replacement);
  return detail::step{[=, shared = std::make_shared<const Map>(std::move(fractions))]<class P>(P input) {
    STAGEFUSE_NEEDS("sampleByKey", pairs<P>)
    STAGEFUSE_REQUIRE("sampleByKey",
                      "the map of fractions has another key type than the records; make them agree",
                      std::convertible_to<const detail::key_of<P>&, typename Map::key_type>)
    return std::move(input).then(
        detail::sample_operator<detail::reference_t<P>, detail::fraction_by_key<Map>>{
            "sampleByKey", with_replacement, {shared}, seed});
  }};
}

/// Narrow. A `vector` of datasets, one for each weight, that between them hold every record exactly once.
inline auto randomSplit(const std::vector<double>& weights, std::uint64_t seed) {
  return detail::step{[points = detail::split_points(weights), seed]<class P>(const P& input) {
    STAGEFUSE_NEEDS("randomSplit", ownable<detail::reference_t<P>>)
    {
      std::vector<dataset<detail::record_t<P>>> parts;
      for (std::size_t i = 1; i < points.size(); ++i) {
        parts.emplace_back(
            P(input).then(detail::split_operator<detail::reference_t<P>>{points[i - 1], points[i], seed}));
      }
      return parts;
    }
  }};
}

}  // namespace stagefuse
