#pragma once

// Where types end. Past a shuffle or a `dataset`, only the record type is known, and records cross in
// blocks, at one virtual call each.

#include <algorithm>
#include <memory>
#include <span>

#include <stagefuse/core/function_ref.hpp>
#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/core/record_block.hpp>
#include <stagefuse/core/require.hpp>

namespace stagefuse::detail {

template <class T>
using block_sink = function_ref<bool(std::span<T>)>;

template <class T>
class block_cursor {
 public:
  block_cursor() = default;
  block_cursor(const block_cursor&) = delete;
  block_cursor& operator=(const block_cursor&) = delete;
  virtual ~block_cursor() = default;

  /// Pushes any number of blocks, so that a sink can stop even an endless flatMap.
  virtual progress next(block_sink<T> sink) = 0;
};

template <class T>
class block_node : public node {
 public:
  virtual std::unique_ptr<block_cursor<T>> open(task& work, std::int64_t partition) const = 0;

 protected:
  using node::node;
};

/// A source over a `block_node`. `Reference` is `T&&` if the blocks are made afresh for each reader.
template <class Reference, int Stages>
struct erased {
  using record = std::remove_cvref_t<Reference>;
  using node_type = block_node<record>;
  using reference = Reference;
  static constexpr int stages = Stages;

  class cursor {
   public:
    cursor(const node_type& source, task& work, std::int64_t partition)
        : blocks_(source.open(work, partition)) {}

    template <class Sink>
    progress next(Sink& sink) {
      return blocks_->next([&sink](std::span<record> block) {
        if constexpr (takes_blocks<Sink, Reference>) {
          return sink.take_block(block);
        } else {
          Sink local = sink;  // a chain is only pointers, and the copy lets them stay in registers
          for (record& each : block) {
            if constexpr (std::is_lvalue_reference_v<Reference> && is_worth_prefetching<record, Sink>)
              prefetch_ahead(std::addressof(each));
            if (!local(static_cast<Reference>(each))) return false;
          }
          return true;
        }
      });
    }

   private:
    std::unique_ptr<block_cursor<record>> blocks_;
  };
};

template <class Node, class... Args>
std::shared_ptr<const block_node<typename Node::record>> make_block_node(Args&&... args) {
  // Through the base, so that one shared_ptr type serves every node of this record type.
  return std::unique_ptr<const block_node<typename Node::record>>(new Node(std::forward<Args>(args)...));
}

/// The pipeline after `Node`, a `block_node` that makes its records afresh.
template <class Node, int Stages, class... Args>
auto make_erased(Args&&... args) {
  return pipeline<erased<typename Node::record&&, Stages>>(
      make_block_node<Node>(std::forward<Args>(args)...));
}

/// Counts one more erased boundary within a task, and refuses before their nested calls overflow the stack.
inline layout nested(layout shape) {
  constexpr std::int64_t deepest = 2000;
  if (++shape.depth > deepest) {
    fail({"the pipeline is too deep: more than ", deepest,
          " datasets are nested with no shuffle between them; add | cache and an action every so many "
          "rounds"});
  }
  return shape;
}

/// Whether an `erasing_node` may pass on the blocks of P's source, which its readers must then leave as they
/// are.
template <class P>
inline constexpr bool lends_records = false;
template <class Source>
  requires Source::gives_blocks
inline constexpr bool lends_records<pipeline<Source>> = true;

/// Any pipeline as a `block_node` of its owned records.
template <class P>
class erasing_node final : public block_node<record_t<P>> {
 public:
  using record = record_t<P>;

  explicit erasing_node(P input) : block_node<record>({input.source()}), input_(std::move(input)) {}

  planned prepare(plan& whole, std::span<const node_ptr>) const override {
    return {nested(input_.layout_in(whole))};
  }

  std::unique_ptr<block_cursor<record>> open(task& work, std::int64_t partition) const override {
    return std::make_unique<cursor>(input_, work, partition);
  }

 private:
  class cursor final : public block_cursor<record> {
   public:
    cursor(const P& input, task& work, std::int64_t partition)
        : task_(&work), records_(input, work, partition) {}

    progress next(block_sink<record> sink) override {
      const auto keep = [&](reference_t<P> each) STAGEFUSE_INLINE_LAMBDA {
        block_.emplace_back(detail::own(static_cast<reference_t<P>>(each)));
        return block_.has_room() || flush(sink);
      };
      const auto lend = [&](auto block)
        requires lends_records<P>
      {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): see lends_records
        return sink({const_cast<record*>(block.data()), block.size()});
      };
      // Whatever reads the blocks may stall, and the source cannot see that from here.
      const progress state = records_.next(detail::taking_blocks<scattering_sink>(keep, lend));
      return block_.empty() || flush(sink) ? state : progress::stopped;
    }

   private:
    bool flush(block_sink<record> sink) {
      task_->poll();
      const bool wants_more = sink(block_.span());
      block_.clear();
      return wants_more;
    }

    task* task_;
    cursor_t<P> records_;
    record_block<record> block_;
  };

  P input_;
};

}  // namespace stagefuse::detail
