#pragma once

// Statistics of numbers, each in one pass, as `double`. Those of nothing are an error.

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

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

/// Squared deviations are summed about each batch's own mean and then merged, which stays accurate when the
/// spread is tiny beside the values, and needs no division per record.
struct moments {
  double mean() const noexcept { return total / static_cast<double>(size); }

  STAGEFUSE_NOINLINE void add(std::span<const double> batch) noexcept {
    if (batch.empty()) return;
    moments fresh{.size = std::ssize(batch)};
    for (const double value : batch) {
      fresh.total += value;
      fresh.cover(value, value);
    }
    const double centre = fresh.mean();
    for (const double value : batch) fresh.squared_deviations += (value - centre) * (value - centre);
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
moments moments_of_partition(Cursor& records) {
  moments result;
  std::array<double, 256> batch{};
  std::size_t filled = 0;
  records.drain([&](auto value) {
    batch[filled++] = static_cast<double>(value);
    if (filled == batch.size()) result.add(std::span(batch).first(std::exchange(filled, 0)));
  });
  result.add(std::span(batch).first(filled));
  return result;
}

template <class P>
moments moments_of(const char* name, const P& input) {
  moments result;
  detail::run_job(
      name, input, [](cursor_t<P>& records, task&) { return detail::moments_of_partition(records); },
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
      return detail::moments_of("mean", input).mean();
    }};
  }
};

struct make_variance {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("variance", numbers<P>)
      return detail::moments_of("variance", input).variance(0);
    }};
  }
};

struct make_stdev {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("stdev", numbers<P>)
      return std::sqrt(detail::moments_of("stdev", input).variance(0));
    }};
  }
};

struct make_sample_variance {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("sampleVariance", numbers<P>)
      return detail::moments_of("sampleVariance", input).variance(1);
    }};
  }
};

struct make_sample_stdev {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("sampleStdev", numbers<P>)
      return std::sqrt(detail::moments_of("sampleStdev", input).variance(1));
    }};
  }
};

struct make_stats {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("stats", numbers<P>)
      return summary_of(detail::moments_of("stats", input));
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
