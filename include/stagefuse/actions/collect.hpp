#pragma once

#include <span>
#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/action.hpp>
#include <stagefuse/runtime/gatherer.hpp>
#include <stagefuse/runtime/rank_gatherer.hpp>

namespace stagefuse {
namespace detail {

template <class Reference>
struct collecting_sink : parts_sink {
  using record = owned_t<Reference>;

  template <class R>
  STAGEFUSE_INLINE void operator()(R&& pushed) const {
    if constexpr (std::same_as<record, std::remove_cvref_t<Reference>>)
      kept->push_back(std::forward<R>(pushed));
    else
      kept->push_back(detail::own_as<record>(std::forward<R>(pushed)));
  }

  bool take_block(block_of<Reference> block) const {
    kept->append(block);
    return true;
  }

  typename gatherer<record>::part* kept;
};

/// `choose` gives that many `partitions`, once the earlier stages have run.
template <class P>
std::vector<record_t<P>> collect_from(action& run, const P& input, std::size_t partitions,
                                      function_ref<partition_range()> choose) {
  using T = record_t<P>;
  run.expect_posts<T>();
  gatherer<T> whole(partitions, run.context());
  std::vector<T> from_ranks;
  const auto collect_partition = [&](task& work) {
    typename gatherer<T>::part kept(whole, work);
    cursor_t<P> records(input, work, work.partition());
    while (records.next(collecting_sink<reference_t<P>>{{}, &kept}) == progress::more) kept.offer();
    kept.finish();
  };
  run.run(choose, collect_partition, [&](stage_run& tasks) {
    from_ranks = detail::gather_from_ranks<T>(tasks, whole.waiting(), run.context());
  });
  if (run.peers() != nullptr) return from_ranks;
  return whole.finish();
}

template <class P>
std::vector<record_t<P>> collect_all(action& run, const P& input) {
  return detail::collect_from(run, input, run.all_partitions().size(), [&] { return run.all_partitions(); });
}

template <class P>
std::vector<record_t<P>> collect_all(const char* name, const P& input) {
  std::vector<record_t<P>> records;
  detail::perform(name, input, [&](action& run) { records = detail::collect_all(run, input); });
  return records;
}

struct make_collect {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("collect", ownable<reference_t<P>>)
      return detail::collect_all("collect", input);
    }};
  }
};

}  // namespace detail

/// Action. A `vector` of all the records, owned, in partition order.
inline constexpr detail::bare<detail::make_collect> collect;

}  // namespace stagefuse
