#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include <stagefuse/actions/count.hpp>
#include <stagefuse/actions/take.hpp>
#include <stagefuse/core/random.hpp>

namespace stagefuse {
namespace detail {

/// A record's position in the dataset, and its place in the sample.
using draw = std::pair<std::uint64_t, std::size_t>;

/// Draws among `total` positions, sorted by position.
inline std::vector<draw> draw_positions(std::uint64_t total, std::size_t wanted, bool with_replacement,
                                        std::uint64_t seed) {
  random_numbers random(seed, 0);
  std::vector<draw> draws;
  // A Fisher-Yates shuffle that stores only the entries it has disturbed.
  std::unordered_map<std::uint64_t, std::uint64_t> moved;
  const auto entry = [&](std::uint64_t at) -> std::uint64_t& {
    return moved.try_emplace(at, at).first->second;
  };
  for (std::size_t i = 0; i < wanted && (with_replacement ? total > 0 : i < total); ++i) {
    if (with_replacement)
      draws.emplace_back(random.below(total), i);
    else
      draws.emplace_back(std::exchange(entry(i + random.below(total - i)), std::uint64_t{entry(i)}), i);
  }
  std::sort(draws.begin(), draws.end());
  return draws;
}

template <class P>
std::vector<record_t<P>> draw_records(action& run, const P& input, bool with_replacement, std::size_t wanted,
                                      std::uint64_t seed) {
  using T = record_t<P>;
  run.expect_posts<T>();
  run.require_same(mix(mix(seed, wanted), with_replacement ? 1 : 0), "the seed or size of takeSample");
  std::vector<std::uint64_t> starts{0};
  for (const auto& size : detail::run_partitions(run, input, run.all_partitions(), count_records{})) {
    starts.push_back(starts.back() + static_cast<std::uint64_t>(*size));
  }
  const std::vector<draw> draws = draw_positions(starts.back(), wanted, with_replacement, seed);
  if (draws.empty()) return {};

  const auto draw_from_partition = [&](task& work) {
    std::vector<T> found;
    std::uint64_t position = starts[work.index];
    auto next = std::lower_bound(draws.begin(), draws.end(), draw{position, 0});
    const auto last = std::lower_bound(draws.begin(), draws.end(), draw{starts[work.index + 1], 0});
    if (next == last) return found;
    cursor_t<P>(input, work, work.partition()).drain([&](const auto& record) {
      for (; next != last && next->first == position; ++next) found.push_back(detail::own(record));
      ++position;
      return next != last;
    });
    if (next != last)
      fail({"takeSample: partition ", work.partition(), " had fewer records when it was computed again"});
    return found;
  };
  std::vector<std::optional<T>> drawn(draws.size());
  auto next = draws.begin();
  for (auto& part : detail::run_for_results<std::vector<T>>(run, run.all_partitions(), draw_from_partition)) {
    for (auto&& record : *part) drawn[next++->second].emplace(static_cast<T&&>(record));
  }

  std::vector<T> result;
  result.reserve(drawn.size());
  for (auto& record : drawn) result.push_back(std::move(*record));
  return result;
}

template <class P>
std::vector<record_t<P>> take_sample(const P& input, bool with_replacement, std::size_t wanted,
                                     std::uint64_t seed) {
  std::vector<record_t<P>> result;
  if (wanted == 0) return result;
  detail::perform("takeSample", input, [&](action& run) {
    result = detail::draw_records(run, input, with_replacement, wanted, seed);
  });
  return result;
}

}  // namespace detail

/// Action. A `vector` of `n` records drawn at random, in random order; without replacement, of all if there
/// are fewer. It takes two jobs, one to count and one to draw.
inline auto takeSample(bool with_replacement, std::int64_t n, std::uint64_t seed) {
  return detail::step{[=, wanted = detail::checked_size("takeSample", n)]<class P>(const P& input) {
    STAGEFUSE_NEEDS("takeSample", copyable<detail::reference_t<P>>)
    STAGEFUSE_NEEDS("takeSample", ownable<detail::reference_t<P>>)
    return detail::take_sample(input, with_replacement, wanted, seed);
  }};
}

}  // namespace stagefuse
