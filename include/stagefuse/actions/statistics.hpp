#pragma once

// Statistics of numbers, each in one pass, as `double`. Those of nothing are an error.

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <utility>

#include <stagefuse/actions/sum.hpp>

namespace stagefuse {

/// The variance and deviation are the population's. A NaN among the records makes all but `count` and `min`
/// NaN.
struct statistics {
  std::int64_t count = 0;
  double sum = 0;
  double mean = 0;
  double variance = 0;
  double stdev = 0;
  double min = 0;
  double max = 0;
};

namespace detail {

/// Adds up `term(value)` in several running totals, so that no addition waits for the one before.
inline double sum_in_lanes(std::span<const double> values, auto term) noexcept {
  constexpr std::size_t width = 8;
  std::array<double, width> lanes{};
  for (; values.size() >= width; values = values.subspan(width)) {
    [&]<std::size_t... Lane>(std::index_sequence<Lane...>) {
      ((lanes[Lane] += term(values[Lane])), ...);
    }(std::make_index_sequence<width>{});
  }
  double total = 0;
  for (const double lane : lanes) total += lane;
  for (const double value : values) total += term(value);
  return total;
}

/// How much of `moments` an action needs. Each includes those before it.
enum class moments_up_to : std::uint8_t { mean, variance, extremes };

/// Squared deviations are summed about each batch's own mean and then merged, which stays accurate when the
/// spread is tiny beside the values, and needs no division per record.
struct moments {
  double mean() const noexcept { return total / static_cast<double>(size); }

  STAGEFUSE_NOINLINE void add(std::span<const double> batch, moments_up_to needed) noexcept {
    if (batch.empty()) return;
    moments fresh{.size = std::ssize(batch), .total = sum_in_lanes(batch, std::identity{})};
    if (needed >= moments_up_to::variance) {
      fresh.squared_deviations = sum_in_lanes(
          batch, [centre = fresh.mean()](double value) { return (value - centre) * (value - centre); });
    }
    if (needed == moments_up_to::extremes) {
      for (const double value : batch) fresh.cover(value, value);
    }
    add(fresh);
  }

  void add(const moments& other) noexcept {
    if (size != 0 && other.size != 0) {
      const double gap = other.mean() - mean();
      squared_deviations += gap * gap * static_cast<double>(size) * static_cast<double>(other.size) /
                            static_cast<double>(size + other.size);
    }
    squared_deviations += other.squared_deviations;
    size += other.size;
    total += other.total;
    cover(other.least, other.greatest);
  }

  void cover(double low, double high) noexcept {
    least = low < least || is_nan(least) ? low : least;
    greatest = high > greatest || is_nan(high) ? high : greatest;
  }

  double variance(std::int64_t degrees_lost) const noexcept {
    return size > degrees_lost ? squared_deviations / static_cast<double>(size - degrees_lost)
                               : std::numeric_limits<double>::quiet_NaN();
  }

  std::int64_t size = 0;
  double total = 0;
  double squared_deviations = 0;
  double least = std::numeric_limits<double>::quiet_NaN();  // until a number comes
  double greatest = -std::numeric_limits<double>::infinity();
};

template <class Cursor>
moments moments_of_partition(Cursor& records, moments_up_to needed) {
  moments result;
  std::array<double, 256> batch{};
  std::size_t filled = 0;
  records.drain([&](auto value) {
    batch[filled++] = static_cast<double>(value);
    if (filled == batch.size()) result.add(std::span(batch).first(std::exchange(filled, 0)), needed);
  });
  result.add(std::span(batch).first(filled), needed);
  return result;
}

template <class P>
moments moments_of(const char* name, const P& input, moments_up_to needed) {
  moments result;
  detail::run_job(
      name, input,
      [needed](cursor_t<P>& records, task&) { return detail::moments_of_partition(records, needed); },
      [&](const moments& part) { result.add(part); });
  if (result.size == 0) fail_empty(name);
  return result;
}

inline statistics summary_of(const moments& all) noexcept {
  return {all.size,  all.total,   all.mean(), all.variance(0), std::sqrt(all.variance(0)),
          all.least, all.greatest};
}

struct make_mean {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("mean", numbers<P>)
      return detail::moments_of("mean", input, moments_up_to::mean).mean();
    }};
  }
};

struct make_variance {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("variance", numbers<P>)
      return detail::moments_of("variance", input, moments_up_to::variance).variance(0);
    }};
  }
};

struct make_stdev {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("stdev", numbers<P>)
      return std::sqrt(detail::moments_of("stdev", input, moments_up_to::variance).variance(0));
    }};
  }
};

struct make_sample_variance {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("sampleVariance", numbers<P>)
      return detail::moments_of("sampleVariance", input, moments_up_to::variance).variance(1);
    }};
  }
};

struct make_sample_stdev {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("sampleStdev", numbers<P>)
      return std::sqrt(detail::moments_of("sampleStdev", input, moments_up_to::variance).variance(1));
    }};
  }
};

struct make_stats {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("stats", numbers<P>)
      return summary_of(detail::moments_of("stats", input, moments_up_to::extremes));
    }};
  }
};

}  // namespace detail

/// Action. The arithmetic mean.
inline constexpr detail::bare<detail::make_mean> mean;

/// Actions. The population's variance and standard deviation, which divide by the count.
inline constexpr detail::bare<detail::make_variance> variance;
inline constexpr detail::bare<detail::make_stdev> stdev;

/// Actions. The estimates from a sample, which divide by one less than the count, and are NaN for one record.
inline constexpr detail::bare<detail::make_sample_variance> sampleVariance;
inline constexpr detail::bare<detail::make_sample_stdev> sampleStdev;

/// Action. All of `statistics` at once.
inline constexpr detail::bare<detail::make_stats> stats;

}  // namespace stagefuse
