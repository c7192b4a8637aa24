#pragma once

// Actions that pick records by an order. Among equal records, the earlier wins.

#include <algorithm>
#include <functional>
#include <vector>

#include <stagefuse/actions/reduce.hpp>
#include <stagefuse/actions/take.hpp>
#include <stagefuse/core/compare.hpp>

namespace stagefuse {
namespace detail {

/// A comparator over records of type T, turned round if `Reversed`.
template <class T, bool Reversed, class Order>
auto comes_before(Order order) {
  return [less = detail::order_for<T>(std::move(order))](const T& a, const T& b) mutable -> bool {
    return Reversed ? less(b, a) : less(a, b);
  };
}

/// The best `wanted` of the records offered. It cuts back only when it has twice too many, and between cuts
/// most records lose to the worst survivor at one comparison each.
template <class T, class Before>
class shortlist {
 public:
  shortlist(std::size_t wanted, Before before) : wanted_(wanted), before_(std::move(before)) {}

  template <class R>
  STAGEFUSE_INLINE void offer(R&& record) {
    if (has_cut_ && !before_(record, records_[wanted_ - 1])) return;
    records_.push_back(std::forward<R>(record));
    if (records_.size() / 2 >= std::max<std::size_t>(wanted_, 32)) cut();
  }

  std::vector<T> finish() && {
    cut();
    return std::move(records_);
  }

 private:
  STAGEFUSE_NOINLINE void cut() {
    const auto newcomers = records_.begin() + static_cast<std::ptrdiff_t>(has_cut_ ? wanted_ : 0);
    std::stable_sort(newcomers, records_.end(), std::ref(before_));
    std::inplace_merge(records_.begin(), newcomers, records_.end(), std::ref(before_));
    has_cut_ = records_.size() >= wanted_;
    if (has_cut_) records_.erase(records_.begin() + static_cast<std::ptrdiff_t>(wanted_), records_.end());
  }

  std::size_t wanted_;
  Before before_;
  std::vector<T> records_;
  bool has_cut_ = false;
};

template <bool Reversed, class P, class Order>
std::vector<record_t<P>> take_best(const char* name, const P& input, std::size_t wanted, Order order) {
  using T = record_t<P>;
  if (wanted == 0) return {};
  const auto before = detail::comes_before<T, Reversed>(std::move(order));
  using list = shortlist<T, std::remove_const_t<decltype(before)>>;
  const auto best_of_partition = [&](cursor_t<P>& records, task&) {
    list best(wanted, before);
    records.drain(
        [&](reference_t<P> record) { best.offer(detail::own(static_cast<reference_t<P>>(record))); });
    return std::move(best).finish();
  };
  std::vector<T> result;
  detail::perform(name, input, [&](action& run) {
    run.require_same(wanted, "the number of records to take");
    list overall(wanted, before);
    for (auto& part : detail::run_partitions(run, input, run.all_partitions(), best_of_partition)) {
      for (auto&& record : *part) overall.offer(static_cast<T&&>(record));
    }
    result = std::move(overall).finish();
  });
  return result;
}

template <bool Reversed, class P, class Order>
record_t<P> extreme(const char* name, const P& input, Order order) {
  using T = record_t<P>;
  return detail::reduce_all(
      name, input,
      [before = detail::comes_before<T, Reversed>(std::move(order))](T& best, auto&& next) mutable {
        if (before(next, best)) best = std::forward<decltype(next)>(next);
      });
}

struct make_min {
  template <class Order = std::less<>>
  auto operator()(Order order = {}) const
    requires(!std::same_as<Order, std::source_location>)
  {
    return step{[order = detail::hold(std::move(order))]<class P>(const P& input) mutable {
      STAGEFUSE_NEEDS("min", ownable<reference_t<P>>)
      STAGEFUSE_NEEDS("min", ordered<decltype(order), record_t<P>>)
      return detail::extreme<false>("min", input, std::move(order));
    }};
  }
};

struct make_max {
  template <class Order = std::less<>>
  auto operator()(Order order = {}) const
    requires(!std::same_as<Order, std::source_location>)
  {
    return step{[order = detail::hold(std::move(order))]<class P>(const P& input) mutable {
      STAGEFUSE_NEEDS("max", ownable<reference_t<P>>)
      STAGEFUSE_NEEDS("max", ordered<decltype(order), record_t<P>>)
      return detail::extreme<true>("max", input, std::move(order));
    }};
  }
};

}  // namespace detail

/// Action. A `vector` of the `n` least records, least first.
template <class Order = std::less<>>
auto takeOrdered(std::int64_t n, Order order = {}) {
  return detail::step{[wanted = detail::checked_size("takeOrdered", n),
                       order = detail::hold(std::move(order))]<class P>(const P& input) mutable {
    STAGEFUSE_NEEDS("takeOrdered", ownable<detail::reference_t<P>>)
    STAGEFUSE_NEEDS("takeOrdered", ordered<decltype(order), detail::record_t<P>>)
    return detail::take_best<false>("takeOrdered", input, wanted, std::move(order));
  }};
}

/// Action. A `vector` of the `n` greatest records, greatest first.
template <class Order = std::less<>>
auto top(std::int64_t n, Order order = {}) {
  return detail::step{[wanted = detail::checked_size("top", n),
                       order = detail::hold(std::move(order))]<class P>(const P& input) mutable {
    STAGEFUSE_NEEDS("top", ownable<detail::reference_t<P>>)
    STAGEFUSE_NEEDS("top", ordered<decltype(order), detail::record_t<P>>)
    return detail::take_best<true>("top", input, wanted, std::move(order));
  }};
}

/// Action. `min([order])`: the least record. Throws if there is none.
inline constexpr detail::bare<detail::make_min> min;

/// Action. `max([order])`: the greatest record. Throws if there is none.
inline constexpr detail::bare<detail::make_max> max;

}  // namespace stagefuse
