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

template <class In>
struct numbering_operator : one_for_one {
  using output = pair_of<In, std::int64_t>;
  using reference = output&&;

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    return next(detail::in_parts<output>(static_cast<In>(record), std::exchange(number, number + stride)));
  }

  std::int64_t number = 0;
  std::int64_t stride = 1;
};

template <class In>
struct index_operator : numbering_operator<In> {
  static void describe(layout& shape) { shape.add_rekeying_operator("zipWithIndex"); }

  void start_in(const auto& source, const plan& whole, std::int64_t partition) {
    this->number = source.first_index_of(whole, partition);
  }
};

template <class In>
struct unique_id_operator : numbering_operator<In> {
  static void describe(layout& shape) { shape.add_rekeying_operator("zipWithUniqueId"); }

  void start(std::int64_t partition, std::int64_t partitions) noexcept {
    this->number = partition;
    this->stride = partitions;
  }
};

struct make_zip_with_index {
  auto operator()(std::source_location where = std::source_location::current()) const {
    return step{[where]<class P>(P input) {
      STAGEFUSE_NEEDS("zipWithIndex", ownable<reference_t<P>>)
      if constexpr (is_measured<P> && std::same_as<record_t<P>, std::remove_cvref_t<reference_t<P>>>) {
        return std::move(input).then(index_operator<reference_t<P>>{});
      } else {
        return make_erased<indexing_node<record_t<P>>, stage_count<P> + 1>(
            origin{"zipWithIndex", where}, make_map_side<dealing_writer<record_t<P>>>(std::move(input)));
      }
    }};
  }
};

struct make_zip_with_unique_id {
  auto operator()() const {
    return step{[]<class P>(P input) { return std::move(input).then(unique_id_operator<reference_t<P>>{}); }};
  }
};

}  // namespace detail

/// Narrow. `pair{record, index}`, counting from 0 through the partitions in order. The input never runs just
/// to be counted: unless planning knows its sizes, it ends a stage and is held like a shuffle.
inline constexpr detail::bare<detail::make_zip_with_index> zipWithIndex;

/// Narrow. `pair{record, id}`, where record k of partition i, of n, gets k * n + i.
inline constexpr detail::bare<detail::make_zip_with_unique_id> zipWithUniqueId;

}  // namespace stagefuse
