#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include <stagefuse/core/error.hpp>

namespace stagefuse::detail {

inline constexpr std::int64_t most_partitions = 10'000'000;

inline std::int64_t checked_partitions(std::string_view operator_name, std::int64_t count) {
  if (count < 1 || count > most_partitions) {
    fail({operator_name, ": the number of partitions must be between 1 and ", most_partitions, ", not ",
          count});
  }
  return count;
}

inline std::optional<std::int64_t> checked_partitions(std::string_view operator_name,
                                                      std::optional<std::int64_t> count) {
  if (count) checked_partitions(operator_name, *count);
  return count;
}

/// One partition per 128 MiB, rounded up to a multiple of `parallelism` so that no wave of tasks is short.
inline std::int64_t default_partitions(double bytes, std::int64_t parallelism) {
  constexpr double partition_bytes = 128 << 20;
  constexpr double cap = 16'384;
  const auto by_size =
      static_cast<std::int64_t>(std::min(std::max(bytes - 1, 0.0) / partition_bytes + 1, cap));
  return (by_size + parallelism - 1) / parallelism * parallelism;
}

/// Where slice `index` of `count` starts among `size` items: floor(index * size / count), without overflow.
constexpr std::uint64_t slice_start(std::uint64_t size, std::int64_t index, std::int64_t count) noexcept {
  const auto i = static_cast<std::uint64_t>(index);
  const auto n = static_cast<std::uint64_t>(count);
  return size / n * i + size % n * i / n;
}

/// A way to place keys other than by hash.
class any_key_rule {
 public:
  any_key_rule() = default;
  any_key_rule(const any_key_rule&) = delete;
  any_key_rule& operator=(const any_key_rule&) = delete;
  virtual ~any_key_rule() = default;

  /// Rules with one identity place every key alike.
  virtual const void* identity() const noexcept { return this; }

  /// Whether it has to be learnt from the data, as the key ranges of a sort do.
  virtual bool is_learnt() const noexcept { return false; }
};

template <class K>
class key_rule : public any_key_rule {
 public:
  virtual std::int64_t partition_of(const K& key) const = 0;
};

/// How a dataset of pairs is known to be placed. Only operators that keep the key's type pass this on, so
/// whoever inherits it may take `rule` for a `key_rule` of its own key.
struct placement {
  std::int64_t partitions = 0;
  std::shared_ptr<const any_key_rule> rule;  // null: by hash

  bool is_known_in_advance() const noexcept { return !rule || !rule->is_learnt(); }

  bool operator==(const placement& other) const noexcept {
    return partitions == other.partitions &&
           (rule && other.rule ? rule->identity() == other.rule->identity() : rule == other.rule);
  }
};

}  // namespace stagefuse::detail
