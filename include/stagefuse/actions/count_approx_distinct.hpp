#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <mutex>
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

  void add(const distinct_sketch& other) noexcept {
    for (std::size_t i = 0; i < registers_.size(); ++i)
      registers_[i] = std::max(registers_[i], other.registers_[i]);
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
  action run("countApproxDistinct", input);
  run.run(run.all_partitions(), [&](task& work) {
    distinct_sketch part(error);
    cursor_t<P>(input, work, work.partition()).drain([&](const auto& record) {
      part.add(form::hash(form::probe(record)));
    });
    const std::lock_guard lock(mutex);  // sketches merge to the same bits in any order
    all.add(part);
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
