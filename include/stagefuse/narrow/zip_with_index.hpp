#pragma once

#include <cstdint>
#include <memory>
#include <source_location>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/shuffle/wide_node.hpp>

namespace stagefuse {
namespace detail {

/// Holds every partition in pages, since a record's index depends on the sizes of all those before it.
class counting_stage final : public holding_stage {
 public:
  counting_stage(layout tasks, const map_side& side)
      : holding_stage(std::move(tasks), stage_output::held, side.is_sendable()), side_(&side) {}

  STAGEFUSE_COLD void run(stage_run& tasks) override {
    first_indexes_.assign(tasks.size(), 0);
    hold(tasks, [&](task& work) {
      map_output written = write_partition(*side_, work, work.partition(), {});
      first_indexes_[work.index] = static_cast<std::uint64_t>(written.records);
      return written;
    });
    if (tasks.peers() != nullptr) tasks.peers()->add_up(first_indexes_.span());
    std::uint64_t total = 0;
    for (std::uint64_t& each : first_indexes_) total += std::exchange(each, total);
  }

  std::int64_t first_index_of(std::int64_t partition) const noexcept {
    return static_cast<std::int64_t>(first_indexes_[static_cast<std::size_t>(partition)]);
  }

 private:
  const map_side* side_;
  buffer<std::uint64_t> first_indexes_;
};

template <class T>
class indexing_node final : public block_node<std::pair<T, std::int64_t>> {
 public:
  using record = std::pair<T, std::int64_t>;

  indexing_node(origin where, node_ptr side) : block_node<record>({std::move(side)}), where_(where) {}

  planned prepare(plan& whole, std::span<const node_ptr> sides) const override {
    const auto state = std::make_shared<source>(source{static_cast<const map_side*>(sides[0].get())});
    layout shape = whole.layout_of(*sides[0]);
    if (shape.partitions > 1) {
      state->counted = &whole.add_stage<counting_stage>(
          ending_in_shuffle(shape, where_, "kept: an index depends on the sizes of earlier partitions"),
          *state->side);
      shape = {shape.partitions, {}, {}, {state->counted}};
    }
    shape.partitioner.reset();
    shape.operators.push_back(where_.describe());
    return {nested(std::move(shape)), state};
  }

  std::unique_ptr<block_cursor<record>> open(task& work, std::int64_t partition) const override {
    return std::make_unique<cursor>(work.whole->state_of<source>(*this), work, partition);
  }

 private:
  struct source {
    const map_side* side = nullptr;
    counting_stage* counted = nullptr;  // null for a lone partition, which needs no count
  };

  class cursor final : public block_cursor<record> {
   public:
    cursor(const source& input, task& work, std::int64_t partition)
        : local_(input.counted != nullptr ? page_store()
                                          : store_partition(*input.side, work, partition, {}, false)),
          records_(work, input.counted != nullptr ? input.counted->records_of(partition) : local_[0]),
          index_(input.counted != nullptr ? input.counted->first_index_of(partition) : 0) {}

    progress next(block_sink<record> sink) override {
      block_.clear();
      const bool more = records_.read_while([&](byte_reader& in) {
        block_.emplace_back(in.read<T>(), index_++);
        return block_.has_room();
      });
      if (!sink(block_.span())) return progress::stopped;
      return more ? progress::more : progress::finished;
    }

   private:
    page_store local_;
    bucket_reader records_;
    std::int64_t index_;
    record_block<record> block_;
  };

  origin where_;
};

struct make_zip_with_index {
  auto operator()(std::source_location where = std::source_location::current()) const {
    return step{[where]<class P>(P input) {
      STAGEFUSE_NEEDS("zipWithIndex", ownable<reference_t<P>>)
      return make_erased<indexing_node<record_t<P>>, stage_count<P> + 1>(
          origin{"zipWithIndex", where}, make_map_side<dealing_writer<record_t<P>>>(std::move(input)));
    }};
  }
};

}  // namespace detail

/// Narrow, but ends a stage. `pair{record, index}`, counting from 0 through the partitions in order. The
/// input is computed once, and held like a shuffle.
inline constexpr detail::bare<detail::make_zip_with_index> zipWithIndex;

}  // namespace stagefuse
