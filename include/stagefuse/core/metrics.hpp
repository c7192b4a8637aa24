#pragma once

// What a job did, as plain data. Times are in seconds, and a `start` counts from the context's creation.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stagefuse {

/// Counted per task, and summed per stage.
struct io_counts {
  std::int64_t input_records = 0;   ///< taken from sources
  std::int64_t input_bytes = 0;     ///< read from files
  std::int64_t bad_rows = 0;        ///< skipped by a reader that was told to
  std::int64_t output_records = 0;  ///< handed to the caller, or saved
  std::int64_t output_bytes = 0;    ///< written to files
  std::int64_t cache_read_records = 0;
  std::int64_t shuffle_write_records = 0;
  std::int64_t shuffle_write_bytes = 0;
  std::int64_t shuffle_read_records = 0;
  std::int64_t shuffle_read_bytes = 0;
  std::int64_t spilled_bytes = 0;
  std::int64_t sent_bytes = 0;  ///< to other ranks
  double shuffle_write_seconds = 0;
  double shuffle_read_seconds = 0;

  io_counts& operator+=(const io_counts& other) noexcept {
    input_records += other.input_records;
    input_bytes += other.input_bytes;
    bad_rows += other.bad_rows;
    output_records += other.output_records;
    output_bytes += other.output_bytes;
    cache_read_records += other.cache_read_records;
    shuffle_write_records += other.shuffle_write_records;
    shuffle_write_bytes += other.shuffle_write_bytes;
    shuffle_read_records += other.shuffle_read_records;
    shuffle_read_bytes += other.shuffle_read_bytes;
    spilled_bytes += other.spilled_bytes;
    sent_bytes += other.sent_bytes;
    shuffle_write_seconds += other.shuffle_write_seconds;
    shuffle_read_seconds += other.shuffle_read_seconds;
    return *this;
  }
};

/// An unbroken stretch of work on one thread.
struct time_span {
  int thread = 0;
  double start = 0;
  double seconds = 0;
};

/// `stopped` is a task that gave up, or never began, because another had failed.
enum class run_state : std::uint8_t { waiting, running, succeeded, failed, stopped };

struct task_report : io_counts, time_span {
  std::int64_t partition = 0;
  std::int64_t rank = 0;
  run_state state = run_state::waiting;
  /// A sort's tasks store their input, and come back to scatter it once the key ranges are known.
  std::optional<time_span> second_pass;
};

/// A stage's use of a cache.
struct cache_report {
  std::int64_t id = 0;
  bool full = false;              ///< so it is read, and what came before it does not run
  std::int64_t records = 0;       ///< held when the action began
  std::int64_t saved_stages = 0;  ///< whole stages before it, which a full cache spares each action
};

struct operator_report {
  std::string name;
  std::string detail;  ///< such as a source's path, or why a shuffle was or was not needed
  std::string file;    ///< where the user wrote it, for sources and wide operators
  std::int64_t line = 0;
  std::optional<cache_report> cache{};
};

/// A named accumulator that a stage added to.
struct accumulator_report {
  std::string name;
  std::string total;  ///< once the stage had ended
};

enum class stage_kind : std::uint8_t { shuffle_map, result };

struct stage_report : io_counts {
  std::int64_t id = 0;
  std::string name;
  stage_kind kind = stage_kind::result;
  std::int64_t partitions = 0;             ///< an action such as `take` has tasks for only some
  std::vector<operator_report> operators;  ///< fused in this stage, in order
  std::vector<std::int64_t> parents;       ///< ids of the stages whose output it reads
  double start = 0;
  double seconds = 0;
  std::vector<task_report> tasks;
  std::vector<accumulator_report> accumulators;
};

struct failure_report {
  std::string message;
  std::int64_t stage = -1;      ///< -1 if no stage was running
  std::int64_t partition = -1;  ///< -1 if no task was to blame
};

struct job_report {
  std::int64_t id = 0;
  std::string name;
  double start = 0;
  double seconds = 0;
  std::int64_t context = 0;  ///< numbered in order of creation; each has its own ids and clock
  std::int64_t threads = 0;  ///< that could work at once, on this rank
  std::int64_t ranks = 1;
  std::int64_t planned_stages = 0;  ///< more than `stages` holds if the job failed early
  run_state state = run_state::running;
  std::vector<stage_report> stages;  ///< parents first, and the result stage last
  std::optional<failure_report> failure;
};

/// How far a running job has come. The names are valid only during the call that is given them.
struct job_progress {
  std::int64_t job = 0;
  std::string_view job_name;
  std::string_view stage_name;
  std::int64_t stage = 0;  ///< the current one, counted from 0 within the job
  std::int64_t stages = 0;
  std::int64_t pass = 0;        ///< 1 while a sort's tasks make their second pass
  std::int64_t tasks_done = 0;  ///< in this pass of this stage
  std::int64_t tasks = 0;
  double seconds = 0;  ///< since the job began
};

namespace detail {

/// A history keeps no more than this, but for its newest job.
inline constexpr std::size_t most_jobs_kept = 1000;

}  // namespace detail
}  // namespace stagefuse
