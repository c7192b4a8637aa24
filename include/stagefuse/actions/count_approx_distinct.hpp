#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/action.hpp>
#include <stagefuse/shuffle/key.hpp>

namespace stagefuse {
namespace detail {

/// HyperLogLog, with Ertl's estimator (2017), which needs no correction tables at any size.
class distinct_sketch {
 public:
  /// The standard error is 1.04 / sqrt(registers). Nine times the registers that `error` needs make it three
  /// standard errors, so that it is a bound which nearly always holds.
  explicit distinct_sketch(double error)
      : index_bits_(std::max(static_cast<int>(std::ceil(2 * std::log2(3 * 1.04 / error))), 8)),
        registers_(std::size_t{1} << index_bits_) {}

  STAGEFUSE_INLINE void add(std::uint64_t key_hash) noexcept {
    const std::uint64_t hash = mix(mix(key_hash));  // a table's hash need not be this even
    std::uint8_t& rank = registers_[hash >> (64 - index_bits_)];
    rank = std::max(rank, static_cast<std::uint8_t>(std::countl_zero(hash << index_bits_ | 1) + 1));
  }

  std::span<const std::byte> registers() const noexcept { return std::as_bytes(std::span(registers_)); }

  /// Takes in the registers of another sketch of the same size.
  void merge(std::span<const std::byte> others) noexcept {
    for (std::size_t i = 0; i < registers_.size(); ++i)
      registers_[i] = std::max(registers_[i], static_cast<std::uint8_t>(others[i]));
  }

  std::int64_t estimate() const noexcept {
    std::array<double, 65> with_rank{};
    for (const std::uint8_t rank : registers_) ++with_rank[rank];
    const auto size = static_cast<double>(registers_.size());
    if (with_rank[0] == size) return 0;
    double harmonic = 0;
    for (std::size_t rank = 64; rank >= 1; --rank) harmonic = (harmonic + with_rank[rank]) / 2;
    harmonic += size * sigma(with_rank[0] / size);
    return std::llround(size * size / (2 * std::log(2.0) * harmonic));
  }

 private:
  /// x + the sum over k >= 1 of x^(2^k) * 2^(k - 1): what the empty registers contribute.
  static double sigma(double x) noexcept {
    double total = x;
    for (int k = 0; k < 64; ++k) total += std::ldexp(x *= x, k);
    return total;
  }

  int index_bits_;
  std::vector<std::uint8_t> registers_;
};

template <class P>
std::int64_t count_approx_distinct(const P& input, double error) {
  using form = key_form<record_t<P>>;
  distinct_sketch all(error);
  std::mutex mutex;
  detail::perform("countApproxDistinct", input, [&](action& run) {
    run.require_same(all.registers().size(), "the error of countApproxDistinct");
    run.run(run.all_partitions(), [&](task& work) {
      distinct_sketch part(error);
      cursor_t<P>(input, work, work.partition()).drain([&](const auto& record) {
        part.add(form::hash(form::probe(record)));
      });
      const std::lock_guard lock(mutex);  // sketches merge to the same bits in any order
      all.merge(part.registers());
    });
    if (cluster* const peers = run.peers())
      peers->share(all.registers(),
                   [&](std::size_t, std::span<const std::byte> others) { all.merge(others); });
  });
  return all.estimate();
}

struct make_count_approx_distinct {
  auto operator()(double relative_error = 0.05) const {
    if (is_nan(relative_error) || relative_error < 0.001 || relative_error > 1) {
      fail({"countApproxDistinct: the relative error must be between 0.001 and 1, not ", relative_error});
    }
    return step{[relative_error]<class P>(const P& input) {
      STAGEFUSE_NEEDS("countApproxDistinct", hashed<record_t<P>>)
      return detail::count_approx_distinct(input, relative_error);
    }};
  }
};

}  // namespace detail

/// Action. `countApproxDistinct([relative_error])`: the number of different records, with no shuffle. The
/// estimate is within `relative_error` (by default 0.05) of the truth for more than 99 in 100 datasets.
inline constexpr detail::bare<detail::make_count_approx_distinct> countApproxDistinct;

}  // namespace stagefuse
