#pragma once

#include <string>
#include <vector>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/metrics.hpp>
#include <stagefuse/report/escape.hpp>
#include <stagefuse/report/names.hpp>

namespace stagefuse::detail {

inline std::string counted(std::int64_t count, const char* noun) {
  return message({count, " ", noun, count == 1 ? "" : "s"});
}

inline void append_stage_heading(std::string& out, const stage_report& stage) {
  out += message({"Stage ", stage.id, ": ", counted(stage.partitions, "partition")});
  const char* before = stage.parents.size() == 1 ? ", reads stage " : ", reads stages ";
  for (const std::int64_t parent : stage.parents) {
    out += message({before, parent});
    before = ", ";
  }
  out += '\n';
}

inline void append_operator_line(std::string& out, const operator_report& step) {
  out.append("  ").append(step.name);
  if (step.line != 0) append_escaped(out.append(" at "), short_location(step));
  if (!step.detail.empty()) append_escaped(out.append(" ("), step.detail);
  if (step.cache && step.cache->full && step.cache->saved_stages > 0) {
    out.append(", which saves ").append(counted(step.cache->saved_stages, "stage"));
  }
  out += step.detail.empty() ? "\n" : ")\n";
}

/// Each stage, with a line for each operator that is fused in it.
inline std::string explain_stages(const std::vector<stage_report>& stages) {
  std::string out;
  for (const stage_report& stage : stages) {
    append_stage_heading(out, stage);
    for (const operator_report& step : stage.operators) append_operator_line(out, step);
  }
  return out;
}

}  // namespace stagefuse::detail
