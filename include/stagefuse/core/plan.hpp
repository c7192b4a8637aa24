#pragma once

#include <compare>
#include <memory>
#include <span>
#include <typeinfo>
#include <unordered_map>
#include <utility>
#include <vector>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/fingerprint.hpp>
#include <stagefuse/core/lineage.hpp>
#include <stagefuse/core/options.hpp>
#include <stagefuse/core/stop_signal.hpp>

namespace stagefuse::detail {

class cluster;
class stage_run;

/// A rank's need of a partition.
struct claim {
  std::int64_t partition;
  std::int64_t rank;

  auto operator<=>(const claim&) const = default;
};

/// What a stage's output is to a cluster.
enum class stage_output : std::uint8_t {
  shuffled,  // records change partitions, and so ranks
  held,      // they stay in their partition, and move only if another rank reads that
  relayed    // a copy for such ranks alone; with none, the stage does not run
};

/// Work that must finish, one task per partition of `input`, before its output can be read.
class stage {
 public:
  explicit stage(layout tasks) noexcept : input(std::move(tasks)) {}
  stage(const stage&) = delete;
  stage& operator=(const stage&) = delete;
  virtual ~stage() = default;

  virtual void run(stage_run& tasks) = 0;

  /// Frees the output, once every reader has run.
  virtual void release() noexcept = 0;

  stage_kind kind() const noexcept { return ends_job ? stage_kind::result : stage_kind::shuffle_map; }

  layout input;
  std::int64_t id = -1;  // given when it runs
  std::int64_t readers_left = 0;
  bool ends_job = false;  // its output outlasts the action, so it runs as the result of a job of its own

  // For a cluster.
  stage_output output_kind = stage_output::shuffled;
  bool is_sendable = true;
  const node* reader = nullptr;  // which added the stage
  std::vector<claim> claims;     // on the reader's partitions, sorted
};

/// One action's view of a lineage: each node's layout, and the stages to run, parents first.
class plan {
 public:
  /// Visits each node once, so a shuffle that feeds two branches runs once; and without recursion.
  STAGEFUSE_COLD plan(const node_ptr& root, context_ptr context, const options& settings,
                      const stop_signal& stop, cluster* peers)
      : context_(std::move(context)), settings_(&settings), stop_(&stop), peers_(peers), root_(root) {
    std::vector<const node*> path{root.get()};
    while (!path.empty()) {
      const node* current = path.back();
      const auto [position, first_visit] = nodes_.try_emplace(current);
      entry& visited = position->second;
      if (first_visit) {
        if (current->context() && current->context() != context_) {
          fail({"a job cannot mix two contexts; give all of its sources the same one"});
        }
        visited.parents = current->parents();
        for (std::size_t i = visited.parents.size(); i-- > 0;) path.push_back(visited.parents[i].get());
      } else {
        if (!visited.result) prepare(*current, visited);
        path.pop_back();
      }
    }
  }

  const context_ptr& context() const noexcept { return context_; }

  /// Null in a plain context.
  cluster* peers() const noexcept { return peers_; }

  /// Parents first.
  std::span<const node* const> nodes() const noexcept { return order_; }
  std::span<const node_ptr> parents_of(const node& vertex) const { return nodes_.at(&vertex).parents; }
  bool is_pinned(const node& vertex) const { return result_of(vertex).is_pinned; }

  /// For planning that has to walk an input.
  void poll() const { stop_->poll(); }

  /// With every default filled in.
  const options& settings() const noexcept { return *settings_; }

  const layout& layout_of(const node& vertex) const { return result_of(vertex).shape; }

  template <class State>
  State& state_of(const node& vertex) const {
    return *static_cast<State*>(result_of(vertex).state.get());
  }

  template <class Stage, class... Args>
  Stage& add_stage(Args&&... args) {
    return static_cast<Stage&>(*stages_.emplace_back(std::make_unique<Stage>(std::forward<Args>(args)...)));
  }

  const std::vector<std::unique_ptr<stage>>& stages() const noexcept { return stages_; }

  /// Counts each stage's readers, and drops those with none, as behind a checkpoint that was resumed.
  STAGEFUSE_COLD void keep_stages_for(const layout& result) {
    for (stage* input : result.inputs) ++input->readers_left;
    for (std::size_t i = stages_.size(); i-- > 0;) {
      if (stages_[i]->readers_left == 0) continue;
      for (stage* input : stages_[i]->input.inputs) ++input->readers_left;
    }
    std::erase_if(stages_, [](const std::unique_ptr<stage>& each) { return each->readers_left == 0; });
  }

  /// Call after `keep_stages_for`, for a stage whose inputs all have other readers.
  void drop_stage(stage& unwanted, layout& result) {
    for (stage* input : unwanted.input.inputs) --input->readers_left;
    std::erase(result.inputs, &unwanted);
    for (const auto& each : stages_) std::erase(each->input.inputs, &unwanted);
    std::erase_if(stages_, [&](const std::unique_ptr<stage>& each) { return each.get() == &unwanted; });
  }

  /// Adds to `print` the inputs of a node that has been prepared, and the shape of its lineage.
  STAGEFUSE_COLD void identify(const node& vertex, fingerprint& print) const {
    std::unordered_map<const node*, std::size_t> numbers;
    for (std::vector<const node*> pending{&vertex}; !pending.empty();) {
      const node* current = pending.back();
      pending.pop_back();
      const auto [known, is_new] = numbers.try_emplace(current, numbers.size());
      print.write(known->second);
      if (!is_new) continue;
      const layout& shape = layout_of(*current);
      print.write(shape.partitions);
      print.write(typeid(*current).name());  // which names the user's functions
      for (const operator_report& each : shape.operators) print.write(each.detail);
      if (current->identify(*this, print)) continue;
      const std::vector<node_ptr>& parents = nodes_.at(current).parents;
      if (parents.empty()) print.spoil();
      for (const node_ptr& parent : parents) pending.push_back(parent.get());
    }
  }

 private:
  struct entry {
    std::vector<node_ptr> parents;  // held, since a cache that fills lets go of its own
    std::optional<planned> result;
  };

  STAGEFUSE_COLD void prepare(const node& vertex, entry& visited) {
    const std::size_t earlier_stages = stages_.size();
    visited.result = vertex.prepare(*this, visited.parents);
    visited.result->shape.source = &vertex;
    for (std::size_t i = earlier_stages; i < stages_.size(); ++i) stages_[i]->reader = &vertex;
    order_.push_back(&vertex);
  }

  STAGEFUSE_NOINLINE const planned& result_of(const node& vertex) const {
    return nodes_.at(&vertex).result.value();
  }

  context_ptr context_;
  const options* settings_;
  const stop_signal* stop_;
  cluster* peers_;
  node_ptr root_;
  std::vector<const node*> order_;
  std::unordered_map<const node*, entry> nodes_;
  std::vector<std::unique_ptr<stage>> stages_;
};

}  // namespace stagefuse::detail
