#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <stagefuse/actions/reduce.hpp>

namespace stagefuse {
namespace detail {

/// An integer total in 128 bits, so that whether a sum overflows does not depend on how it is partitioned.
struct wide_total {
  template <std::integral T>
  STAGEFUSE_INLINE void add(T value) noexcept {
    add({static_cast<std::uint64_t>(value), 0, std::cmp_less(+value, 0) ? 1U : 0U});
  }

  STAGEFUSE_INLINE void add(const wide_total& other) noexcept {
    low += other.low;
    carries += other.carries + (low < other.low ? 1 : 0);
    borrows += other.borrows;
  }

  template <class Result>
  Result narrowed() const {
    const auto result = static_cast<Result>(low);
    if (borrows - carries != (std::cmp_less(result, 0) ? 1 : 0))
      fail({"sum: the total overflows 64 bits; map the records to double first"});
    return result;
  }

  std::uint64_t low = 0;
  // The high word is their difference. Kept apart, each takes one instruction.
  std::uint64_t carries = 0;
  std::uint64_t borrows = 0;
};

struct make_sum {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      using T = record_t<P>;
      STAGEFUSE_NEEDS("sum", numbers<P>)
      if constexpr (std::floating_point<T>) {
        using total = std::common_type_t<T, double>;
        return detail::aggregate_all("sum", input, total{0}, std::plus<total>{}, std::plus<total>{});
      } else {
        using result =
            std::conditional_t<std::is_unsigned_v<T> && sizeof(T) == 8, std::uint64_t, std::int64_t>;
        const auto add = [](wide_total& total, auto amount) { total.add(amount); };
        return detail::aggregate_all("sum", input, wide_total{}, add, add).template narrowed<result>();
      }
    }};
  }
};

}  // namespace detail

/// Action. The total, or 0 of nothing. Floats add up as `double`. Integers add up as `int64_t` (or `uint64_t`
/// if they are that), and a total that does not fit is an error.
inline constexpr detail::bare<detail::make_sum> sum;

}  // namespace stagefuse
