#pragma once

// Actions that stop as soon as they have enough. As in Spark, they try one partition, and then ever more at
// once, with a job for each round.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <stagefuse/actions/reduce.hpp>
#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/action.hpp>

namespace stagefuse {
namespace detail {

inline std::size_t checked_size(const char* name, std::int64_t size) {
  if (size < 0) fail({name, ": the number of records cannot be negative, but is ", size});
  return static_cast<std::size_t>(size);
}

/// Half again as many partitions as the yield so far suggests, and at most four times those already tried.
inline std::int64_t partitions_to_try(std::int64_t tried, std::size_t found, std::size_t missing) {
  if (tried == 0) return 1;
  if (found == 0) return 4 * tried;
  const double estimate =
      std::ceil(1.5 * static_cast<double>(missing) * static_cast<double>(tried) / static_cast<double>(found));
  return static_cast<std::int64_t>(std::min(estimate, 4 * static_cast<double>(tried)));
}

/// `keep(record)` for each of the first `wanted` records.
template <class T, class P, class Keep>
std::vector<T> take_first(const char* name, const P& input, std::size_t wanted, Keep keep) {
  std::vector<T> result;
  detail::perform(name, input, [&](action& run) {
    run.require_same(wanted, "the number of records to take");
    for (std::int64_t tried = 0; result.size() < wanted && tried < run.shape().partitions;) {
      const std::size_t missing = wanted - result.size();
      const partition_range round{
          tried, std::min(run.shape().partitions, tried + partitions_to_try(tried, result.size(), missing))};
      auto parts = detail::run_partitions(run, input, round, [&](cursor_t<P>& records, task& work) {
        std::vector<T> part;
        records.drain([&](reference_t<P> record) {
          detail::append_to(part, keep(static_cast<reference_t<P>>(record)));
          return part.size() < missing;
        });
        work.report.output_records = std::ssize(part);
        return part;
      });
      for (auto& part : parts) {
        for (std::size_t i = 0; i < part->size() && result.size() < wanted; ++i)
          detail::append_to(result, static_cast<T&&>((*part)[i]));
      }
      tried = round.last;
    }
  });
  return result;
}

template <class P>
std::vector<record_t<P>> take_records(const char* name, const P& input, std::size_t wanted) {
  return detail::take_first<record_t<P>>(name, input, wanted, [](reference_t<P> record) -> decltype(auto) {
    return detail::own(static_cast<reference_t<P>>(record));
  });
}

struct make_first {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("first", ownable<reference_t<P>>)
      {
        std::vector<record_t<P>> found = detail::take_records("first", input, 1);
        if (found.empty()) fail_empty("first");
        return record_t<P>(std::move(found.front()));
      }
    }};
  }
};

struct make_is_empty {
  auto operator()() const {
    return step{[](const auto& input) {
      return detail::take_first<char>("isEmpty", input, 1, [](const auto&) { return '\0'; }).empty();
    }};
  }
};

}  // namespace detail

/// Action. A `vector` of the first `n` records, or of all if there are fewer.
inline auto take(std::int64_t n) {
  return detail::step{[wanted = detail::checked_size("take", n)]<class P>(const P& input) {
    STAGEFUSE_NEEDS("take", ownable<detail::reference_t<P>>)
    return detail::take_records("take", input, wanted);
  }};
}

/// Action. The first record. Throws if there is none.
inline constexpr detail::bare<detail::make_first> first;

/// Action. Whether there are no records.
inline constexpr detail::bare<detail::make_is_empty> isEmpty;

}  // namespace stagefuse
