#pragma once

// Times a stagefuse program, and adds what the default context's reports say of it.

#include "common/lock_count.hpp"
#include "common/program.hpp"

#include <stagefuse/stagefuse.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace bench {

/// Of the jobs in one run.
struct job_totals {
  double parallel_seconds = 0;  ///< in which at least one task was running
  std::int64_t shuffled_bytes = 0;
  std::int64_t records = 0;  ///< read from sources, caches and shuffles
  std::int64_t locks = 0;
};

/// The length of the union of the spans.
inline double seconds_covered(const std::vector<stagefuse::time_span>& spans) {
  std::multimap<double, double> ends_by_start;
  for (const auto& span : spans) ends_by_start.emplace(span.start, span.start + span.seconds);
  double covered = 0;
  double reached = 0;
  for (const auto& [start, end] : ends_by_start) {
    covered += std::max(0.0, end - std::max(start, reached));
    reached = std::max(reached, end);
  }
  return covered;
}

class job_reader {
 public:
  /// Adds up the jobs that have run since the last call.
  job_totals take() {
    job_totals totals{.locks = take_lock_count()};
    std::vector<stagefuse::time_span> spans;
    for (const stagefuse::job_report& job : stagefuse::default_context().jobs()) {
      if (job.id <= last_job_) continue;
      last_job_ = job.id;
      for (const stagefuse::stage_report& stage : job.stages) {
        totals.shuffled_bytes += stage.shuffle_write_bytes;
        totals.records += stage.input_records + stage.cache_read_records + stage.shuffle_read_records;
        for (const stagefuse::task_report& task : stage.tasks) {
          spans.push_back({task.thread, task.start, task.seconds});
          if (task.second_pass) spans.push_back(*task.second_pass);
        }
      }
    }
    totals.parallel_seconds = seconds_covered(spans);
    return totals;
  }

 private:
  std::int64_t last_job_ = -1;
};

/// What a value holds on the heap, through strings, vectors and pairs.
template <class T>
std::size_t held_bytes(const T& value) {
  if constexpr (std::same_as<T, std::string>) {
    return value.size() > std::string{}.capacity() ? value.size() + 1 : 0;
  } else if constexpr (requires { value.capacity(); }) {
    std::size_t bytes = 0;
    for (const auto& element : value) bytes += sizeof(element) + held_bytes(element);
    return bytes;
  } else if constexpr (requires { value.second; }) {
    return held_bytes(value.first) + held_bytes(value.second);
  } else {
    return 0;
  }
}

inline std::string figures(const job_totals& totals, std::size_t result_bytes, double serial_share) {
  std::ostringstream text;
  text << "shuffled_bytes " << totals.shuffled_bytes << " result_bytes " << result_bytes << " records "
       << totals.records << " locks " << totals.locks << " serial_share " << serial_share;
  return text.str();
}

/// For a `compute` whose result is small: all of its time outside tasks counts as serial.
void measure_jobs(const program& self, auto compute, auto answer) {
  job_reader jobs;
  self.measure(compute, answer, [&](const auto& result, double seconds) {
    const job_totals totals = jobs.take();
    return figures(totals, held_bytes(result), 1 - totals.parallel_seconds / seconds);
  });
}

/// Times `pipeline() | collect`. Each run is followed by one that drops the records instead, which gives the
/// serial share without the filling of the vector, and by difference what the filling costs.
void measure_collect(const program& self, auto pipeline, auto answer) {
  job_reader jobs;
  self.measure([&] { return pipeline() | stagefuse::collect; }, answer,
               [&](const auto& result, double) {
                 const job_totals totals = jobs.take();
                 const stopwatch clock;
                 pipeline() | stagefuse::foreach ([](const auto& record) { keep(record); });
                 const double seconds = clock.seconds();
                 return figures(totals, held_bytes(result), 1 - jobs.take().parallel_seconds / seconds) +
                        " uncollected_seconds " + std::to_string(seconds);
               });
}

}  // namespace bench
