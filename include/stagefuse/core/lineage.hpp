#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <source_location>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <stagefuse/core/metrics.hpp>
#include <stagefuse/core/partitioner.hpp>

namespace stagefuse::detail {

class context_state;
class fingerprint;
class node;
class plan;
class stage;

using context_ptr = std::shared_ptr<context_state>;
using node_ptr = std::shared_ptr<const node>;

/// The partitions from `first` up to, but not including, `last`.
struct partition_range {
  std::int64_t first = 0;
  std::int64_t last = 0;

  std::size_t size() const noexcept { return static_cast<std::size_t>(last - first); }
};

/// Where the user wrote an operator.
struct origin {
  const char* name = "";
  std::source_location location{};

  STAGEFUSE_NOINLINE operator_report describe(std::string detail = {}) const {
    return {name, std::move(detail), location.file_name(), location.line()};
  }
};

/// What planning knows of a dataset, for one action.
struct layout {
  std::int64_t partitions = 0;
  std::optional<placement> partitioner;
  std::vector<operator_report> operators;  // those that a task runs to produce it
  std::vector<stage*> inputs;              // the stages whose output that task reads
  std::int64_t depth = 0;                  // nested erased cursors, each of which takes stack
  const node* source = nullptr;            // the last node that the task opens; set by the plan

  STAGEFUSE_NOINLINE void add_operator(const char* name) { operators.push_back({name, {}, {}, 0}); }

  /// For an operator that may change keys.
  void add_rekeying_operator(const char* name) {
    add_operator(name);
    partitioner.reset();
  }

  /// Notes that the same task also computes `other`.
  STAGEFUSE_NOINLINE void absorb(const layout& other) {
    // A loop can double the list each round, and nobody reads that far.
    constexpr std::size_t most_listed = 256;
    if (operators.size() < most_listed)
      operators.insert(operators.end(), other.operators.begin(), other.operators.end());
    for (stage* input : other.inputs) {
      if (std::find(inputs.begin(), inputs.end(), input) == inputs.end()) inputs.push_back(input);
    }
    depth = std::max(depth, other.depth);
  }
};

/// The layout of an operator that pairs up the partitions of two datasets.
inline layout side_by_side(const char* name, layout left, const layout& right) {
  if (left.partitions != right.partitions) {
    fail({name, ": both sides need the same number of partitions, but have ", left.partitions, " and ",
          right.partitions});
  }
  left.absorb(right);
  return left;
}

/// A node's part in one action: its layout, and whatever its cursors need, such as a list of files.
struct planned {
  layout shape;
  std::shared_ptr<void> state{};
  bool is_pinned = false;  // a partition exists only on its home rank, as does standard input
};

/// A vertex of the lineage: a source, or an operator that is more than a step in a loop. Nodes do not change
/// once built (but for a cache letting go of its parent), so pipelines and threads share them freely.
class node {
 public:
  node(const node&) = delete;
  node& operator=(const node&) = delete;

  // Unlinks ancestors one by one, since a long chain of destructors would overflow the stack. Those that
  // nobody else holds wait in a list of their own links, which needs no allocation.
  STAGEFUSE_NOINLINE virtual ~node() {
    node_ptr orphans;
    for (std::vector<node_ptr> released = std::move(parents_);;) {
      for (node_ptr& parent : released) {
        const node_ptr held = std::move(parent);
        if (held.use_count() == 1) held->next_orphan_ = std::exchange(orphans, held);
      }
      if (!orphans) return;
      const node_ptr orphan = std::move(orphans);
      orphans = std::move(orphan->next_orphan_);
      released = orphan->take_parents();
    }
  }

  /// Called once per action, after the same call on each of `parents`.
  virtual planned prepare(plan& whole, std::span<const node_ptr> parents) const = 0;

  /// Adds to `print` what tells this node's records from any others, and returns whether it could. If not,
  /// they are known by its parents'.
  virtual bool identify(const plan&, fingerprint&) const { return false; }

  /// Adds to `print` what this source reads, as far as ranks can compare it without computing records.
  virtual void identify_input(const plan& whole, fingerprint& print) const { identify(whole, print); }

  /// The partitions of parent number `parent` that a cursor over `partition` opens, if no stage lies between.
  virtual partition_range reads(const plan&, std::size_t /*parent*/, std::int64_t partition) const {
    return {partition, partition + 1};
  }

  /// Called on every rank of a cluster after each job, for a node whose state the ranks must agree on.
  virtual void synchronise(const plan&) const {}

  /// Null for a plain range and what is made from plain ranges alone.
  const context_ptr& context() const noexcept { return context_; }

  std::vector<node_ptr> parents() const {
    const std::lock_guard lock(mutex_);
    return parents_;
  }

 protected:
  explicit node(context_ptr context) noexcept : context_(std::move(context)) {}

  STAGEFUSE_NOINLINE explicit node(std::vector<node_ptr> parents) noexcept : parents_(std::move(parents)) {
    for (const node_ptr& parent : parents_) {
      if (!context_) context_ = parent->context_;
    }
  }

  std::vector<node_ptr> take_parents() const {
    const std::lock_guard lock(mutex_);
    return std::exchange(parents_, {});
  }

 private:
  context_ptr context_;
  mutable std::mutex mutex_;
  mutable std::vector<node_ptr> parents_;
  mutable node_ptr next_orphan_;
};

}  // namespace stagefuse::detail
