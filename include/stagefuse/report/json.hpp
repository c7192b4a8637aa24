#pragma once

// The format that docs/reports.md describes. The web page is drawn from it too.

#include <array>
#include <cstdint>
#include <ctime>
#include <string>
#include <string_view>
#include <vector>

#include <stagefuse/core/metrics.hpp>
#include <stagefuse/report/json_writer.hpp>

namespace stagefuse::detail {

inline const char* name_of(run_state state) noexcept {
  static constexpr std::array names{"waiting", "running", "succeeded", "failed", "stopped"};
  return names[static_cast<std::size_t>(state)];
}

/// Most of a task's counts are zero, and a stage may have a great many tasks.
enum class zeros : std::uint8_t { written, left_out };

STAGEFUSE_COLD inline void write_counts(json_writer& json, const io_counts& counts, zeros zero) {
  struct field {
    const char* key;
    std::int64_t io_counts::* member;
  };
  static constexpr field fields[] = {
      {"input_records", &io_counts::input_records},
      {"input_bytes", &io_counts::input_bytes},
      {"output_records", &io_counts::output_records},
      {"output_bytes", &io_counts::output_bytes},
      {"bad_rows", &io_counts::bad_rows},
      {"cache_read_records", &io_counts::cache_read_records},
      {"shuffle_write_records", &io_counts::shuffle_write_records},
      {"shuffle_write_bytes", &io_counts::shuffle_write_bytes},
      {"shuffle_read_records", &io_counts::shuffle_read_records},
      {"shuffle_read_bytes", &io_counts::shuffle_read_bytes},
      {"spilled_bytes", &io_counts::spilled_bytes},
      {"sent_bytes", &io_counts::sent_bytes},
  };
  const bool all = zero == zeros::written;
  for (const auto& [key, member] : fields) {
    if (all || counts.*member != 0) json.integer(key, counts.*member);
  }
  if (all || counts.shuffle_write_seconds != 0)
    json.real("shuffle_write_seconds", counts.shuffle_write_seconds);
  if (all || counts.shuffle_read_seconds != 0) json.real("shuffle_read_seconds", counts.shuffle_read_seconds);
}

STAGEFUSE_COLD inline void write_span(json_writer& json, const time_span& span) {
  json.integer("thread", span.thread);
  json.real("start", span.start);
  json.real("seconds", span.seconds);
}

inline void write_task(json_writer& json, const task_report& task) {
  json.open(nullptr, '{');
  json.integer("partition", task.partition);
  if (task.rank != 0) json.integer("rank", task.rank);
  json.text("state", name_of(task.state));
  write_span(json, task);
  write_counts(json, task, zeros::left_out);
  if (task.second_pass) {
    json.open("second_pass", '{');
    write_span(json, *task.second_pass);
    json.close('}');
  }
  json.close('}');
}

inline void write_operator(json_writer& json, const operator_report& step) {
  json.open(nullptr, '{');
  json.text("name", step.name);
  json.text("detail", step.detail);
  json.text("file", step.file);
  json.integer("line", step.line);
  if (step.cache) {
    json.open("cache", '{');
    json.integer("id", step.cache->id);
    json.boolean("full", step.cache->full);
    json.integer("records", step.cache->records);
    json.integer("saved_stages", step.cache->saved_stages);
    json.close('}');
  }
  json.close('}');
}

inline void write_stage(json_writer& json, const stage_report& stage) {
  json.open(nullptr, '{');
  json.integer("id", stage.id);
  json.text("name", stage.name);
  json.text("kind", stage.kind == stage_kind::result ? "result" : "shuffle_map");
  json.integer("partitions", stage.partitions);
  json.real("start", stage.start);
  json.real("seconds", stage.seconds);
  write_counts(json, stage, zeros::written);
  json.open("parents", '[');
  for (const std::int64_t parent : stage.parents) json.integer(nullptr, parent);
  json.close(']');
  json.open("operators", '[');
  for (const operator_report& step : stage.operators) write_operator(json, step);
  json.close(']');
  json.open("accumulators", '[');
  for (const accumulator_report& each : stage.accumulators) {
    json.open(nullptr, '{');
    json.text("name", each.name);
    json.text("total", each.total);
    json.close('}');
  }
  json.close(']');
  json.open("tasks", '[');
  for (const task_report& task : stage.tasks) write_task(json, task);
  json.close(']');
  json.close('}');
}

/// Appends the job as one line of a list, which begins with a comma.
STAGEFUSE_COLD inline void append_job_line(std::string& out, const job_report& job) {
  json_writer json(out += ',');
  json.open(nullptr, '{');
  json.integer("context", job.context);
  json.integer("id", job.id);
  json.text("name", job.name);
  json.text("state", name_of(job.state));
  json.real("start", job.start);
  json.real("seconds", job.seconds);
  json.integer("threads", job.threads);
  json.integer("ranks", job.ranks);
  json.integer("planned_stages", job.planned_stages);
  if (job.failure) {
    json.open("failure", '{');
    json.text("message", job.failure->message);
    json.integer("stage", job.failure->stage);
    json.integer("partition", job.failure->partition);
    json.close('}');
  }
  json.open("stages", '[');
  for (const stage_report& stage : job.stages) write_stage(json, stage);
  json.close(']');
  json.close('}');
  out += '\n';
}

/// The document around lines from `append_job_line`. It is `live` if the program may yet replace it.
STAGEFUSE_COLD inline std::string json_document(std::string_view job_lines, bool live) {
  std::string out;
  json_writer json(out);
  json.open(nullptr, '{');
  json.text("format", "stagefuse-report");
  json.integer("version", 1);
  json.integer("written", std::time(nullptr));
  json.boolean("live", live);
  json.open("jobs", '[');
  if (!job_lines.empty()) job_lines.remove_prefix(1);
  out.append("\n").append(job_lines).append("]}\n");
  return out;
}

inline std::string json_report(const std::vector<job_report>& jobs) {
  std::string lines;
  for (const job_report& job : jobs) append_job_line(lines, job);
  return json_document(lines, false);
}

}  // namespace stagefuse::detail
