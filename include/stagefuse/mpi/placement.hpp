#pragma once

// Which ranks need which partitions.
//
// A task runs on the home rank of its own partition, but may open others, as under `unionAll` or `coalesce`.
// So each task *claims* its partition for its rank, and claims pass up the lineage through `node::reads`
// until they reach a stage, which then sends each partition to the ranks that claim it. What lies between is
// computed where it is claimed, but for a cache. Every rank works out all claims, and gets the same.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <stagefuse/core/plan.hpp>
#include <stagefuse/core/sendable.hpp>
#include <stagefuse/runtime/cluster.hpp>

namespace stagefuse::detail {

/// Such as `textFile "logs/*" (main.cpp:12)`.
inline std::string mention(const operator_report& step, bool with_detail) {
  return message({step.name, with_detail && !step.detail.empty() ? " " + quote(step.detail) : "",
                  step.file.empty() ? "" : message({" (", step.file, ":", step.line, ")"})});
}

class claim_router {
 public:
  claim_router(const cluster& peers, plan& whole) noexcept : peers_(&peers), whole_(&whole) {}

  void route(layout& result, result_reader reader) {
    claim_for_tasks(result, reader);
    for (const auto& each : whole_->stages()) {
      stages_of_[each->reader].push_back(each.get());
      if (each->output_kind != stage_output::relayed) claim_for_tasks(each->input, result_reader::own_task);
    }
    for (std::size_t i = whole_->nodes().size(); i-- > 0;) {
      const node* const each = whole_->nodes()[i];
      std::vector<claim> claims = std::move(claims_[each]);
      std::sort(claims.begin(), claims.end());
      claims.erase(std::unique(claims.begin(), claims.end()), claims.end());
      settle(*each, claims, result);
      pass_up(*each, claims);
    }
  }

 private:
  void claim_for_tasks(const layout& shape, result_reader reader) {
    std::vector<claim>& claims = claims_[shape.source];
    for (std::int64_t i = 0; i < shape.partitions; ++i)
      claims.push_back({i, reader == result_reader::first_task ? 0 : peers_->home_of(i, shape.partitions)});
  }

  /// Tells the node's stages who reads them. Claims on a cache become those of the ranks that fill it.
  void settle(const node& vertex, std::vector<claim>& claims, layout& result) {
    const layout& shape = whole_->layout_of(vertex);
    std::vector<claim> foreign = claims;
    std::erase_if(foreign,
                  [&](claim each) { return each.rank == peers_->home_of(each.partition, shape.partitions); });
    if (whole_->is_pinned(vertex) && !foreign.empty()) {
      fail({mention(shape.operators.back(), false),
            ": only one rank can read this input, but a task of rank ", foreign.front().rank,
            " needs it; add | cache right after it"});
    }

    std::vector<stage*>& stages = stages_of_[&vertex];
    if (!stages.empty() && stages.front()->output_kind == stage_output::relayed) {
      for (claim& each : claims) each.rank = peers_->home_of(each.partition, shape.partitions);
      if (foreign.empty()) whole_->drop_stage(*std::exchange(stages, {}).front(), result);
    }
    for (stage* each : stages) {
      if (each->output_kind == stage_output::held && foreign.empty()) continue;
      if (!each->is_sendable) fail_unsendable(mention(each->input.operators.back(), false), "the records");
      each->claims = each->output_kind == stage_output::relayed ? foreign : claims;
    }
  }

  void pass_up(const node& vertex, std::span<const claim> claims) {
    const std::span<const node_ptr> parents = whole_->parents_of(vertex);
    for (std::size_t i = 0; i < parents.size(); ++i) {
      const auto computes_parent = [&](const stage* each) {
        return each->output_kind != stage_output::relayed && each->input.source == parents[i].get();
      };
      if (std::ranges::any_of(stages_of_[&vertex], computes_parent)) continue;
      std::vector<claim>& passed = claims_[parents[i].get()];
      for (const claim& each : claims) {
        for (partition_range read = vertex.reads(*whole_, i, each.partition); read.size() != 0; ++read.first)
          passed.push_back({read.first, each.rank});
      }
    }
  }

  const cluster* peers_;
  plan* whole_;
  std::unordered_map<const node*, std::vector<claim>> claims_;
  std::unordered_map<const node*, std::vector<stage*>> stages_of_;
};

}  // namespace stagefuse::detail
