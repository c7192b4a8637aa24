#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/footprint.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/runtime/memory_budget.hpp>

namespace stagefuse {
namespace detail {

/// Pushes at most one record for each partition: what `summarise(cursor, partition, task)` returns, an
/// optional.
template <class P, class Summarise>
class summary_source final : public node {
  using result = std::invoke_result_t<const Summarise&, cursor_t<P>&, std::int64_t, task&>;

 public:
  using node_type = summary_source;
  using reference = typename result::value_type&&;
  static constexpr int stages = stage_count<P>;

  summary_source(const char* name, P input, Summarise summarise)
      : node({input.source()}), name_(name), input_(std::move(input)), summarise_(std::move(summarise)) {}

  planned prepare(plan& whole, std::span<const node_ptr>) const override {
    layout shape = input_.layout_in(whole);
    shape.add_rekeying_operator(name_);
    return {std::move(shape)};
  }

  class cursor {
   public:
    cursor(const summary_source& source, task& work, std::int64_t partition)
        : task_(&work),
          summarise_(&source.summarise_),
          partition_(partition),
          records_(source.input_, work, partition) {}

    template <class Sink>
    progress next(Sink& sink) {
      result summary = (*summarise_)(records_, partition_, *task_);
      return !summary || sink(std::move(*summary)) ? progress::finished : progress::stopped;
    }

   private:
    task* task_;
    const Summarise* summarise_;
    std::int64_t partition_;
    cursor_t<P> records_;
  };

 private:
  const char* name_;
  P input_;
  Summarise summarise_;
};

template <class P, class Summarise>
auto summarise_partitions(const char* name, P input, Summarise summarise) {
  return make_pipeline<summary_source<P, Summarise>>(name, std::move(input), std::move(summarise));
}

template <class R>
struct gather_partition {
  std::optional<std::vector<owned_t<R>>> operator()(auto& records, std::int64_t, task& work) const {
    std::vector<owned_t<R>> all;
    memory_charge charge(*work.budget);
    std::size_t bytes = 0;
    records.drain([&](R record) {
      detail::append_to(all, detail::own(static_cast<R>(record)));
      bytes += sizeof(owned_t<R>) + detail::heap_bytes<counting::contents, owned_t<R>>(all.back());
      charge.grow_pinned(bytes, "a partition in glom",
                         "use mapPartitions, which streams it, or more partitions");
    });
    return all;
  }
};

struct make_glom {
  auto operator()() const {
    return step{[]<class P>(P input) {
      STAGEFUSE_NEEDS("glom", ownable<reference_t<P>>)
      return detail::summarise_partitions("glom", std::move(input), gather_partition<reference_t<P>>{});
    }};
  }
};

}  // namespace detail

/// Narrow. One `vector` for each partition, holding its records.
inline constexpr detail::bare<detail::make_glom> glom;

}  // namespace stagefuse
