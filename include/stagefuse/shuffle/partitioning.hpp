#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <source_location>

#include <stagefuse/core/call.hpp>
#include <stagefuse/core/partitioner.hpp>
#include <stagefuse/core/require.hpp>

namespace stagefuse {

/// Places keys by a mixed hash. Passing a plain count means the same.
struct hash_partitioner {
  std::int64_t count = 0;

  bool operator==(const hash_partitioner&) const = default;
};

/// Places each key in partition `place(key)`, which must be below `partitions`, the same for equal keys, and
/// safe to call from several threads. It equals only its own copies.
template <class F>
class custom_partitioner {
 public:
  custom_partitioner(std::int64_t partitions, F place)
      : count_(detail::checked_partitions("custom_partitioner", partitions)),
        function_(std::make_shared<const F>(std::move(place))) {}

  [[nodiscard]] std::int64_t count() const noexcept { return count_; }
  [[nodiscard]] const F& function() const noexcept { return *function_; }

  bool operator==(const custom_partitioner&) const = default;

 private:
  std::int64_t count_;
  std::shared_ptr<const F> function_;
};

namespace detail {

/// Stands for a partition count that was left out.
struct default_partitioning {};

template <class N>
concept count_like = std::integral<N> && !std::same_as<N, bool>;

/// What a wide operator accepts as its `n`.
template <class N>
concept partitioning =
    count_like<N> || one_of<N, default_partitioning, hash_partitioner> || is_instance<N, custom_partitioner>;

/// Tells an `order` from the `n` that may stand in its place. A bool, as Spark takes, is neither.
template <class Order>
concept comparator_like =
    !std::is_arithmetic_v<Order> && !partitioning<Order> && !std::same_as<Order, std::source_location>;

template <class N, class K>
inline constexpr bool places = true;
template <class F, class K>
inline constexpr bool places<custom_partitioner<F>, K> = requires {
  requires callable<const F, const K&> &&
               std::integral<std::remove_cvref_t<call_result_t<const F, const K&>>>;
};

template <class K, class F>
class custom_rule final : public key_rule<K> {
 public:
  custom_rule(const char* operator_name, custom_partitioner<F> partitioner)
      : operator_name_(operator_name), partitioner_(std::move(partitioner)) {}

  const void* identity() const noexcept override { return std::addressof(partitioner_.function()); }

  std::int64_t partition_of(const K& key) const override {
    const auto index = static_cast<std::int64_t>(detail::call(partitioner_.function(), key));
    if (index < 0 || index >= partitioner_.count()) {
      fail({operator_name_, ": the custom_partitioner returned ", index, ", but there are ",
            partitioner_.count(), " partitions"});
    }
    return index;
  }

 private:
  const char* operator_name_;
  custom_partitioner<F> partitioner_;
};

/// The placement that the user asked of an operator with keys of type K, if any.
template <class K, partitioning N>
std::optional<placement> requested_placement([[maybe_unused]] const char* operator_name,
                                             [[maybe_unused]] const N& n) {
  if constexpr (std::same_as<N, default_partitioning>) {
    return std::nullopt;
  } else if constexpr (std::integral<N>) {
    return placement{checked_partitions(operator_name, static_cast<std::int64_t>(n)), nullptr};
  } else if constexpr (std::same_as<N, hash_partitioner>) {
    return requested_placement<K>(operator_name, n.count);
  } else {
    using function = std::remove_cvref_t<decltype(n.function())>;
    return placement{n.count(), std::make_shared<custom_rule<K, function>>(operator_name, n)};
  }
}

namespace needs {

template <class N, class K>
consteval unmet placing() {
  return unless(places<N, K>, unmet::partitioner);
}

template <class P, class Q, class N>
consteval unmet joinable() {
  if constexpr (same_keys<P, Q>() != unmet::nothing)
    return same_keys<P, Q>();
  else
    return placing<N, key_of<P>>();
}

}  // namespace needs
}  // namespace detail
}  // namespace stagefuse
