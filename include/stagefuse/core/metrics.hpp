#pragma once

// What a job did, as plain data. Times are in seconds, and a `start` counts from the context's creation.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stagefuse {

/// Counted per task, and summed per stage.
struct io_counts {
  std::int64_t input_records = 0;   ///< taken from sources
  std::int64_t input_bytes = 0;     ///< read from files
  std::int64_t output_records = 0;  ///< handed to the caller
  std::int64_t shuffle_write_records = 0;
  std::int64_t shuffle_write_bytes = 0;
  std::int64_t shuffle_read_records = 0;
  std::int64_t shuffle_read_bytes = 0;
  std::int64_t spilled_bytes = 0;

  io_counts& operator+=(const io_counts& other) noexcept {
    input_records += other.input_records;
    input_bytes += other.input_bytes;
    output_records += other.output_records;
    shuffle_write_records += other.shuffle_write_records;
    shuffle_write_bytes += other.shuffle_write_bytes;
    shuffle_read_records += other.shuffle_read_records;
    shuffle_read_bytes += other.shuffle_read_bytes;
    spilled_bytes += other.spilled_bytes;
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
  run_state state = run_state::waiting;
  /// A sort's tasks store their input, and come back to scatter it once the key ranges are known.
  std::optional<time_span> second_pass;
};

struct operator_report {
  std::string name;
  std::string detail;  ///< such as a source's path, or why a shuffle was or was not needed
  std::string file;    ///< where the user wrote it, for sources and wide operators
  std::int64_t line = 0;
};

enum class stage_kind : std::uint8_t { shuffle_map, result };

struct stage_report : io_counts {
  std::int64_t id = 0;
  std::string name;
  stage_kind kind = stage_kind::result;
  std::vector<operator_report> operators;  ///< fused in this stage, in order
  std::vector<std::int64_t> parents;       ///< ids of the stages whose output it reads
  double start = 0;
  double seconds = 0;
  std::vector<task_report> tasks;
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
  std::vector<stage_report> stages;  ///< parents first, and the result stage last
  std::optional<failure_report> failure;
};

}  // namespace stagefuse
