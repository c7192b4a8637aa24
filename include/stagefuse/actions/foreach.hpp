#pragma once

#include <stagefuse/core/call.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/core/stream.hpp>
#include <stagefuse/runtime/action.hpp>

namespace stagefuse {

/// Action. Calls `function(record)` for each record: in order within a partition, and on several threads at
/// once.
template <class F>
auto forEach(F function) {
  return detail::step{[f = detail::hold(std::move(function))]<class P>(const P& input) mutable {
    using in = detail::reference_t<P>;
    STAGEFUSE_NEEDS("foreach", callable<decltype(f), in>)
    detail::perform("foreach", input, [&](detail::action& run) {
      run.run(run.all_partitions(), [&](detail::task& work) {
        auto own_copy = f;
        detail::cursor_t<P>(input, work, work.partition()).drain([&](in record) {
          static_cast<void>(detail::call(own_copy, static_cast<in>(record)));
        });
      });
    });
  }};
}

/// Action. Calls `function(records)` once for each partition, empty ones too, with a `stream` of its records.
template <class F>
auto foreachPartition(F function) {
  return detail::step{[f = detail::hold(std::move(function))]<class P>(const P& input) mutable {
    STAGEFUSE_NEEDS("foreachPartition", ownable<detail::reference_t<P>>)
    STAGEFUSE_REQUIRE("foreachPartition",
                      "the function must take a range of records; write it as (auto&& records)",
                      std::is_invocable_v<decltype(f)&, detail::stream_of<P>&>)
    detail::perform("foreachPartition", input, [&](detail::action& run) {
      run.run(run.all_partitions(), [&](detail::task& work) {
        auto own_copy = f;  // NOLINT(performance-unnecessary-copy-initialization): it may be mutable
        auto records = detail::open_stream(input, work, work.partition());
        static_cast<void>(own_copy(records));
      });
    });
  }};
}

// Qt defines Spark's spelling as a macro.
#pragma push_macro("foreach")
#undef foreach
template <class F>
auto foreach (F function) {
  return stagefuse::forEach(std::move(function));
}
#pragma pop_macro("foreach")

}  // namespace stagefuse
