#pragma once

#include <string>
#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/report/explain.hpp>
#include <stagefuse/runtime/action.hpp>

namespace stagefuse {
namespace detail {

STAGEFUSE_COLD inline std::string explain_plan(const action& planned) {
  std::vector<stage_report> stages;
  for (const auto& each : planned.whole().stages()) {
    each->id = std::ssize(stages);
    describe_stage(stages.emplace_back(), each->id, each->kind(), each->input);
  }
  const std::int64_t last = std::ssize(stages);
  describe_stage(stages.emplace_back(), last, stage_kind::result, planned.shape());
  stages.back().operators.pop_back();  // `explain` itself
  return explain_stages(stages);
}

struct make_explain {
  auto operator()() const {
    return step{[](const auto& input) { return explain_plan(action("explain", input)); }};
  }
};

}  // namespace detail

/// The plan as a `string`: the stages, the operators fused in each, partition counts, and why each shuffle is
/// or is not needed. It lists files, but runs no job.
inline constexpr detail::bare<detail::make_explain> explain;

}  // namespace stagefuse
