#pragma once

#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/action.hpp>
#include <stagefuse/runtime/gatherer.hpp>

namespace stagefuse {
namespace detail {

/// `choose` gives that many `partitions`, once the earlier stages have run.
template <class P>
std::vector<record_t<P>> collect_from(action& run, const P& input, std::size_t partitions,
                                      function_ref<partition_range()> choose) {
  gatherer<record_t<P>> result(partitions);
  run.run(choose, [&](task& work) {
    record_store<record_t<P>> kept(*work.memory);
    cursor_t<P>(input, work, work.partition()).drain([&](reference_t<P> record) {
      kept.push_back(detail::own(static_cast<reference_t<P>>(record)));
    });
    work.report.output_records = static_cast<std::int64_t>(kept.size());
    result.add(work.index, std::move(kept));
  });
  return result.finish();
}

template <class P>
std::vector<record_t<P>> collect_all(action& run, const P& input) {
  return detail::collect_from(run, input, run.all_partitions().size(), [&] { return run.all_partitions(); });
}

template <class P>
std::vector<record_t<P>> collect_all(const char* name, const P& input) {
  action run(name, input);
  return detail::collect_all(run, input);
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
