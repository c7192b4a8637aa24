#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <stagefuse/core/dataset.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/shuffle/kept_partition.hpp>

namespace stagefuse {
namespace detail {

/// How many of the plan's stages must run before `shape` can be computed.
STAGEFUSE_COLD inline std::int64_t stages_before(const plan& whole, const layout& shape) {
  std::int64_t count = 0;
  std::vector<stage*> needed = shape.inputs;
  for (std::size_t i = whole.stages().size(); !needed.empty() && i-- > 0;) {
    stage* const each = whole.stages()[i].get();
    if (std::erase(needed, each) == 0) continue;
    ++count;
    for (stage* input : each->input.inputs) needed.push_back(input);
  }
  return count;
}

/// Keeps each partition from the first task that computes it. `Reference` is how the parent's blocks may be
/// taken: moved if they are made afresh, else copied.
template <class Reference>
class cache_node final : public block_node<std::remove_cvref_t<Reference>> {
 public:
  using record = std::remove_cvref_t<Reference>;

  explicit cache_node(std::shared_ptr<const block_node<record>> parent)
      : block_node<record>({std::move(parent)}) {}

  planned prepare(plan& whole, std::span<const node_ptr> parents) const override {
    const std::lock_guard lock(mutex_);
    const auto state = std::make_shared<use>();
    layout shape;
    if (parents.empty() || (contents_ && contents_->missing == 0)) {
      shape = {std::ssize(contents_->partitions), contents_->partitioner, {}, {}};
    } else {
      shape = whole.layout_of(*parents[0]);
      state->parent = static_cast<const block_node<record>*>(parents[0].get());
      state->partitioner = shape.partitioner;
      // Files may have come or gone since an earlier action filled a part.
      if (!contents_ || contents_->context.state != whole.context() ||
          std::ssize(contents_->partitions) != shape.partitions) {
        contents_ = std::make_shared<contents>(whole.context(), shape.partitions);
      }
      contents_->report.saved_stages = stages_before(whole, shape);
    }
    const cache_report& report = contents_->report;
    shape.operators.push_back({"cache", report.full ? "read from memory" : "being filled", {}, 0, report});
    state->kept = contents_;
    return {nested(std::move(shape)), state};
  }

  std::unique_ptr<block_cursor<record>> open(task& work, std::int64_t partition) const override {
    const use& state = work.whole->state_of<use>(*this);
    slot& kept = state.kept->partitions[static_cast<std::size_t>(partition)];
    // Whoever holds the lock is running, and needs no other task in order to finish.
    const std::lock_guard lock(kept.filling);
    if (!kept.records) {
      kept.records.emplace(*state.parent, work, partition);
      count_filled(state, kept.records->size());
    } else {
      work.report.cache_read_records += kept.records->size();
    }
    return kept.records->open(work);
  }

  /// A full cache has no lineage left to be known by, only its records.
  bool identify([[maybe_unused]] const plan& whole, [[maybe_unused]] fingerprint& print) const override {
    if constexpr (storable<record>) {
      const use& state = whole.state_of<use>(*this);
      if (state.parent != nullptr) return false;
      for (const slot& kept : state.kept->partitions) kept.records->identify(whole, print);
      return true;
    }
    return false;
  }

 private:
  struct slot {
    std::mutex filling;
    std::optional<kept_partition<Reference>> records;
  };

  struct contents {
    contents(context_ptr owner, std::int64_t size)
        : context(std::move(owner)), partitions(static_cast<std::size_t>(size)), missing(size) {
      report.id = context.state->caches_made++;
      report.full = size == 0;
    }

    context_lease context;
    std::vector<slot> partitions;
    std::int64_t missing;
    cache_report report;
    std::optional<placement> partitioner;  // set once none is missing
  };

  /// The cache's part in one action.
  struct use {
    std::shared_ptr<contents> kept;
    const block_node<record>* parent = nullptr;
    std::optional<placement> partitioner;
  };

  /// A full cache lets go of its lineage, so that loops stay flat in memory.
  void count_filled(const use& state, std::int64_t records) const {
    const std::lock_guard lock(mutex_);
    state.kept->report.records += records;
    if (--state.kept->missing != 0) return;
    state.kept->report.full = true;
    state.kept->partitioner = state.partitioner;
    contents_ = state.kept;
    this->take_parents();
  }

  mutable std::mutex mutex_;
  mutable std::shared_ptr<contents> contents_;
};

struct make_cache {
  auto operator()() const {
    return step{[]<class P>(P input) {
      using T = record_t<P>;
      STAGEFUSE_NEEDS("cache", copyable<T>)
      STAGEFUSE_NEEDS("cache", ownable<reference_t<P>>)
      return dataset<T>(
          make_block_node<cache_node<std::conditional_t<is_bare_erased<P>, reference_t<P>, T&&>>>(
              detail::erase(std::move(input))));
    }};
  }
};

}  // namespace detail

/// Narrow. A `dataset` that keeps each partition when an action first computes it, with the order and the
/// partitioner. What does not fit in memory goes to disk. The last handle to it frees it.
inline constexpr detail::bare<detail::make_cache> cache;

}  // namespace stagefuse
