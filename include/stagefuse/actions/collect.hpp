#pragma once

#include <span>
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
  using T = record_t<P>;
  run.expect_posts<T>();
  gatherer<T> result(partitions, run.context());
  const auto receive = [&](std::size_t index, std::span<const std::byte> bytes) {
    record_store<T> kept(run.context().memory);
    detail::decode_each<T>(bytes, [&](T&& record) { kept.push_back(std::move(record)); });
    result.add(index, std::move(kept));
  };
  const byte_receiver receiver = receive;
  run.run(
      choose,
      [&](task& work) {
        record_store<T> kept(*work.memory);
        cursor_t<P> records(input, work, work.partition());
        const auto keep = [&](reference_t<P> record) STAGEFUSE_INLINE_LAMBDA {
          kept.push_back(detail::own(static_cast<reference_t<P>>(record)));
        };
        // In a cluster the records must stay until they are posted.
        std::size_t due = work.whole->peers() == nullptr ? memory_pool::chunk_bytes : ~std::size_t{0};
        while (records.next(keep) == progress::more) {
          if (kept.bytes() <= due) continue;
          work.report.output_records += static_cast<std::int64_t>(result.offer(work, kept));
          due = kept.bytes() + memory_pool::chunk_bytes;
        }
        work.report.output_records += static_cast<std::int64_t>(kept.size());
        for (std::size_t i = 0; i < kept.blocks(); ++i) detail::post_each<T>(work, kept.block(i));
        result.add(work.index, std::move(kept));
      },
      &receiver);
  return result.finish();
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
