#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <stagefuse/core/dataset.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/shuffle/exchange.hpp>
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
    if (each->output_kind != stage_output::relayed) ++count;
    for (stage* input : each->input.inputs) needed.push_back(input);
  }
  return count;
}

/// A cache's partition is computed and kept on its home rank alone. This sends it to the others that read it.
template <class T>
class relay_stage final : public holding_stage {
 public:
  relay_stage(layout tasks, const block_node<T>& cache) noexcept
      : holding_stage(std::move(tasks), stage_output::relayed, sendable<T>), cache_(&cache) {}

  void run(stage_run& tasks) override {
    hold(tasks, [&](task& work) {
      page_writer pages(work, 1);
      if constexpr (sendable<T>) {
        if (is_claimed(work.partition()))
          detail::for_each_block<T>(*cache_, work, work.partition(),
                                    [&](std::span<T> block) { detail::append_records<T>(pages, block); });
      }
      return pages.finish();
    });
  }

 private:
  bool is_claimed(std::int64_t partition) const noexcept {
    const auto found = std::lower_bound(claims.begin(), claims.end(), claim{partition, 0});
    return found != claims.end() && found->partition == partition;
  }

  const block_node<T>* cache_;
};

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
    if (parents.empty() || (contents_ && contents_->report.full)) {
      if (contents_->peers() != nullptr && contents_->peers() != whole.peers())
        fail({"cache: this one is spread over the ranks of another context, and can be read only in that"});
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
    if (contents_->peers() != nullptr) {
      state->relay = &whole.add_stage<relay_stage<record>>(shape, *this);
      shape.inputs.push_back(state->relay);
    }
    return {nested(std::move(shape)), state};
  }

  std::unique_ptr<block_cursor<record>> open(task& work, std::int64_t partition) const override {
    const use& state = work.whole->state_of<use>(*this);
    if (!state.kept->is_home_of(partition))
      return std::make_unique<decoding_cursor<record>>(work, state.relay->records_of(partition));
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
      std::uint64_t sum = 0;  // so that it does not matter which rank holds which partition
      for (std::size_t i = 0; i < state.kept->partitions.size(); ++i) {
        if (const auto& records = state.kept->partitions[i].records) sum += mix(i, records->identity(whole));
      }
      if (state.kept->peers() != nullptr) state.kept->peers()->add_up({&sum, 1});
      print.write(sum);
      return true;
    }
    return false;
  }

  /// Of one that a plain context filled, each rank has a copy of its own.
  void identify_input(const plan& whole, fingerprint& print) const override {
    const contents& kept = *whole.state_of<use>(*this).kept;
    print.write(kept.report.records);
    if (kept.peers() == nullptr) identify(whole, print);
  }

  partition_range reads(const plan& whole, std::size_t, std::int64_t partition) const override {
    return {partition, whole.state_of<use>(*this).parent != nullptr ? partition + 1 : partition};
  }

  /// Whether it is full changes the plan, so all ranks must learn that at once.
  void synchronise(const plan& whole) const override {
    const use& state = whole.state_of<use>(*this);
    if (state.parent == nullptr) return;
    filled_counts totals = state.kept->filled_here;
    whole.peers()->add_up(totals);
    const std::lock_guard lock(mutex_);
    note_progress(state, totals);
  }

 private:
  using filled_counts = std::array<std::uint64_t, 2>;  // partitions, and their records

  struct slot {
    std::mutex filling;
    std::optional<kept_partition<Reference>> records;
  };

  struct contents {
    contents(context_ptr owner, std::int64_t size)
        : context(std::move(owner)), partitions(static_cast<std::size_t>(size)) {
      report.id = context.state->caches_made++;
      report.full = size == 0;
    }

    cluster* peers() const noexcept { return context.state->peers.get(); }

    bool is_home_of(std::int64_t partition) const noexcept {
      return peers() == nullptr || peers()->home_of(partition, std::ssize(partitions)) == peers()->rank;
    }

    context_lease context;
    std::vector<slot> partitions;
    filled_counts filled_here{};
    cache_report report;
    std::optional<placement> partitioner;  // set once it is full
  };

  /// The cache's part in one action.
  struct use {
    std::shared_ptr<contents> kept;
    const block_node<record>* parent = nullptr;
    holding_stage* relay = nullptr;  // runs only if some rank reads a partition of another
    std::optional<placement> partitioner;
  };

  void count_filled(const use& state, std::int64_t records) const {
    const std::lock_guard lock(mutex_);
    filled_counts& filled = state.kept->filled_here;
    filled = {filled[0] + 1, filled[1] + static_cast<std::uint64_t>(records)};
    if (state.kept->peers() == nullptr) note_progress(state, filled);
  }

  /// A full cache lets go of its lineage, so that loops stay flat in memory.
  void note_progress(const use& state, filled_counts filled) const {
    state.kept->report.records = static_cast<std::int64_t>(filled[1]);
    if (filled[0] != state.kept->partitions.size()) return;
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
          make_block_node<
              cache_node<std::conditional_t<is_bare_erased<P> || lends_records<P>, reference_t<P>, T&&>>>(
              detail::erase(std::move(input))));
    }};
  }
};

}  // namespace detail

/// Narrow. A `dataset` that keeps each partition when an action first computes it, with the order and the
/// partitioner. What does not fit in memory goes to disk. The last handle to it frees it.
inline constexpr detail::bare<detail::make_cache> cache;

}  // namespace stagefuse
