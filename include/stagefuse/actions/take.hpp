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

/// Up to `wanted` records, with room for `expected`.
template <class P>
std::vector<record_t<P>> take_from_partition(cursor_t<P>& records, std::size_t wanted, std::size_t expected) {
  std::vector<record_t<P>> part = vector_with_room_for<record_t<P>>(expected);
  records.drain(detail::taking_blocks(
      [&](reference_t<P> record) {
        detail::append_to(part, detail::own(static_cast<reference_t<P>>(record)));
        return part.size() < wanted;
      },
      [&](auto block) -> bool {
        block = block.first(std::min(block.size(), wanted - part.size()));
        detail::grow_for(part, block.size());
        detail::append_all(part, block);
        return part.size() < wanted;
      }));
  return part;
}

template <class P>
std::vector<record_t<P>> take_records(const char* name, const P& input, std::size_t wanted) {
  using T = record_t<P>;
  std::vector<T> result;
  detail::perform(name, input, [&](action& run) {
    run.require_same(wanted, "the number of records to take");
    for (std::int64_t tried = 0; result.size() < wanted && tried < run.shape().partitions;) {
      const std::size_t missing = wanted - result.size();
      const partition_range round{
          tried, std::min(run.shape().partitions, tried + partitions_to_try(tried, result.size(), missing))};
      // The first partition's vector becomes the result, and room that it never touches costs no memory.
      const std::size_t expected =
          std::min(missing, tried == 0 ? (std::size_t{64} << 20) / sizeof(T)
                                       : result.size() / static_cast<std::size_t>(tried));
      auto parts = detail::run_partitions(run, input, round, [&](cursor_t<P>& records, task& work) {
        std::vector<T> part = detail::take_from_partition<P>(records, missing, expected);
        work.report.output_records = std::ssize(part);
        return part;
      });
      if (tried == 0) result.swap(*parts[0]);
      for (auto& part : parts) {
        while (result.size() + part->size() > wanted) part->pop_back();
        detail::grow_for(result, part->size());
        detail::append_all(result, *part);
      }
      tried = round.last;
    }
  });
  if (result.capacity() / 4 > result.size()) result.shrink_to_fit();
  return result;
}

/// Pushes a mark for each record, and so needs nothing of its type.
struct marking_operator {
  using reference = char&&;

  static void describe(layout&) noexcept {}

  template <class Next>
  STAGEFUSE_INLINE bool operator()(const auto&, Next& next) {
    return next('\0');
  }
};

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
    return step{[](auto input) {
      return detail::take_records("isEmpty", std::move(input).then(marking_operator{}), 1).empty();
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
