#pragma once

#include <iterator>
#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/action.hpp>
#include <stagefuse/runtime/record_store.hpp>

namespace stagefuse {
namespace detail {

/// Moves every partition's records into one vector.
template <class T>
std::vector<T> concatenate(buffer<std::optional<record_store<T>>> partitions) {
  std::size_t total = 0;
  for (const auto& partition : partitions) total += partition->size();
  std::vector<T> result;
  result.reserve(total);
  if constexpr (!std::same_as<T, bool>) advise_huge_pages(result.data(), total * sizeof(T));
  for (auto& partition : partitions) {
    partition->drain([&](std::span<T> block) {
      if constexpr (std::is_trivially_copyable_v<T> && std::is_move_assignable_v<T>) {
        result.insert(result.end(), std::make_move_iterator(block.data()),
                      std::make_move_iterator(block.data() + block.size()));
      } else {
        for (T& each : block) result.push_back(std::move(each));
      }
    });
  }
  return result;
}

template <class P>
std::vector<record_t<P>> collect_partitions(action& run, const P& input, partition_range partitions) {
  return concatenate(detail::run_partitions(run, input, partitions, [](cursor_t<P>& records, task& work) {
    record_store<record_t<P>> kept(*work.memory);
    records.drain(
        [&](reference_t<P> record) { kept.push_back(detail::own(static_cast<reference_t<P>>(record))); });
    work.report.output_records = static_cast<std::int64_t>(kept.size());
    return kept;
  }));
}

template <class P>
std::vector<record_t<P>> collect_all(const char* name, const P& input) {
  action run(name, input);
  return detail::collect_partitions(run, input, run.all_partitions());
}

struct make_collect {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_REQUIRE_OWNABLE("collect", reference_t<P>)
      return detail::collect_all("collect", input);
    }};
  }
};

}  // namespace detail

/// Action. A `vector` of all the records, owned, in partition order.
inline constexpr detail::bare<detail::make_collect> collect;

}  // namespace stagefuse
