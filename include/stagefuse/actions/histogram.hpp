#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <stagefuse/actions/statistics.hpp>
#include <stagefuse/core/search.hpp>

namespace stagefuse {

/// `counts[i]` is the number of records in [edges[i], edges[i + 1]). The last bucket includes its upper edge.
struct histogram_result {
  std::vector<double> edges;
  std::vector<std::int64_t> counts;
};

namespace detail {

template <class P>
histogram_result count_between(action& run, const P& input, std::vector<double> edges) {
  const auto count_partition = [&](cursor_t<P>& records, task&) {
    std::vector<std::int64_t> counts(edges.size() - 1);
    records.drain([&](auto record) {
      const auto value = static_cast<double>(record);
      if (is_nan(value) || value < edges.front() || value > edges.back()) return;
      ++counts[branchless_partition_point(0, edges.size() - 1,
                                          [&](std::size_t at) { return edges[at] <= value; }) -
               1];
    });
    return counts;
  };
  if (run.peers() != nullptr) run.require_same(detail::hash_of(edges), "the edges of histogram");
  std::vector<std::int64_t> counts(edges.size() - 1);
  for (const auto& part : detail::run_partitions(run, input, run.all_partitions(), count_partition)) {
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += (*part)[i];
  }
  return {std::move(edges), std::move(counts)};
}

inline std::vector<double> even_edges(const moments& range, std::int64_t buckets) {
  constexpr double largest = std::numeric_limits<double>::max();
  if (is_nan(range.least)) fail_empty("histogram");
  if (range.least < -largest || range.greatest > largest) {
    fail({"histogram: cannot cut an infinite range into ", buckets, " buckets; pass the edges instead"});
  }
  if (range.least == range.greatest) buckets = 1;
  // Long doubles, where they are wider, keep the span finite and make round edges exact.
  const auto least = static_cast<long double>(range.least);
  std::vector<double> edges;
  edges.reserve(static_cast<std::size_t>(buckets) + 1);
  for (std::int64_t i = 0; i < buckets; ++i) {
    edges.push_back(static_cast<double>(least + (range.greatest - least) * static_cast<long double>(i) /
                                                    static_cast<long double>(buckets)));
  }
  edges.push_back(range.greatest);
  return edges;
}

template <class P>
histogram_result even_histogram(action& run, const P& input, std::int64_t buckets) {
  const auto find_range = [](cursor_t<P>& records, task&) {
    moments range;
    records.drain([&](auto record) {
      if (const auto value = static_cast<double>(record); !is_nan(value)) range.cover(value, value);
    });
    return range;
  };
  moments range;
  for (const auto& part : detail::run_partitions(run, input, run.all_partitions(), find_range))
    range.add(*part);
  return detail::count_between(run, input, even_edges(range, buckets));
}

}  // namespace detail

/// Action. Counts numbers between the given edges, which must increase. NaNs and numbers outside are left
/// out.
inline auto histogram(std::vector<double> edges) {
  if (edges.size() < 2) detail::fail({"histogram: needs at least 2 edges, not ", edges.size()});
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (detail::is_nan(edges[i - 1]) || detail::is_nan(edges[i]) || edges[i - 1] >= edges[i]) {
      detail::fail({"histogram: edges must increase, but ", edges[i], " follows ", edges[i - 1]});
    }
  }
  return detail::step{[edges = std::move(edges)]<class P>(const P& input) {
    STAGEFUSE_NEEDS("histogram", numbers<P>)
    {
      histogram_result result;
      detail::perform("histogram", input,
                      [&](detail::action& run) { result = detail::count_between(run, input, edges); });
      return result;
    }
  }};
}

template <detail::any_range Edges>
  requires std::is_arithmetic_v<detail::owned_t<detail::element_t<const Edges&>>>
auto histogram(const Edges& edges) {
  return stagefuse::histogram(std::vector<double>(std::begin(edges), std::end(edges)));
}

/// Action. Counts numbers in `buckets` even buckets from the least to the greatest, or in one if those are
/// equal. It takes two jobs, one to find the range and one to count.
inline auto histogram(std::int64_t buckets) {
  constexpr std::int64_t most = 10'000'000;
  if (buckets < 1 || buckets > most)
    detail::fail({"histogram: the number of buckets must be between 1 and ", most, ", not ", buckets});
  return detail::step{[buckets]<class P>(const P& input) {
    STAGEFUSE_NEEDS("histogram", numbers<P>)
    {
      histogram_result result;
      detail::perform("histogram", input,
                      [&](detail::action& run) { result = detail::even_histogram(run, input, buckets); });
      return result;
    }
  }};
}

}  // namespace stagefuse
