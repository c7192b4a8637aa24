#pragma once

// Chrome's trace event format. Tasks lie on their threads' tracks. Jobs may overlap, so each is an
// asynchronous event, with its stages nested inside.

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/metrics.hpp>
#include <stagefuse/report/json.hpp>

namespace stagefuse::detail {

class trace_writer {
 public:
  explicit trace_writer(json_writer& json) noexcept : json_(&json) {}

  void add(const job_report& job) {
    ranks_ = std::max(ranks_, job.ranks);
    const std::string title = message({"job ", job.id, ": ", job.name});
    begin_job_event(job, "b", title, job.start);
    json_->text("state", name_of(job.state));
    if (job.failure) json_->text("failure", job.failure->message);
    end_event();
    for (const stage_report& stage : job.stages) add_stage(job, stage);
    begin_job_event(job, "e", title, job.start + job.seconds);
    end_event();
  }

  /// Call last.
  void name_tracks() {
    for (std::int64_t rank = 0; rank < ranks_; ++rank) {
      name_track("process_name", rank, 0, ranks_ == 1 ? "stagefuse" : message({"rank ", rank}));
      for (int thread = 0; thread < threads_; ++thread)
        name_track("thread_name", rank, thread, message({"thread ", thread}));
    }
  }

 private:
  void add_stage(const job_report& job, const stage_report& stage) {
    const std::string title = message({"stage ", stage.id, ": ", stage.name});
    begin_job_event(job, "b", title, stage.start);
    write_counts(*json_, stage, zeros::left_out);
    end_event();
    for (const task_report& task : stage.tasks) {
      if (task.state == run_state::waiting) continue;
      add_task(title, task, task);
      if (task.second_pass) add_task(title + " (second pass)", task, *task.second_pass);
    }
    begin_job_event(job, "e", title, stage.start + stage.seconds);
    end_event();
  }

  void add_task(std::string_view title, const task_report& task, const time_span& span) {
    threads_ = std::max(threads_, span.thread + 1);
    begin_event("X", title, task.rank, span.thread);
    json_->text("cat", "task");
    microseconds("ts", span.start);
    microseconds("dur", span.seconds);
    json_->open("args", '{');
    json_->integer("partition", task.partition);
    json_->text("state", name_of(task.state));
    write_counts(*json_, task, zeros::left_out);
    end_event();
  }

  void name_track(std::string_view kind, std::int64_t rank, int thread, std::string_view name) {
    begin_event("M", kind, rank, thread);
    json_->open("args", '{');
    json_->text("name", name);
    end_event();
  }

  void begin_job_event(const job_report& job, std::string_view phase, std::string_view title, double time) {
    begin_event(phase, title, 0, 0);
    json_->text("cat", "job");
    json_->integer("id", job.id + 1);
    microseconds("ts", time);
    json_->open("args", '{');
  }

  // Viewers keep process and thread 0 for the kernel's idle task.
  void begin_event(std::string_view phase, std::string_view name, std::int64_t rank, int thread) {
    json_->open(nullptr, '{');
    json_->text("ph", phase);
    json_->text("name", name);
    json_->integer("pid", rank + 1);
    json_->integer("tid", thread + 1);
  }

  /// Closes "args" too.
  void end_event() {
    json_->close('}');
    json_->close('}');
  }

  void microseconds(const char* key, double seconds) { json_->real(key, seconds * 1e6, 3); }

  json_writer* json_;
  std::int64_t ranks_ = 1;
  int threads_ = 0;
};

inline std::string trace_report(const std::vector<job_report>& jobs) {
  std::string out;
  json_writer json(out);
  json.open(nullptr, '{');
  json.open("traceEvents", '[');
  trace_writer trace(json);
  for (const job_report& job : jobs) trace.add(job);
  trace.name_tracks();
  json.close(']');
  json.close('}');
  out += '\n';
  return out;
}

}  // namespace stagefuse::detail
