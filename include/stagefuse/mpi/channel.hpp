#pragma once

// All talk between ranks, and the rule that keeps it from hanging.
//
// Every collective begins with a *meeting*, in which each rank sends each other one note of a fixed size.
// Meetings are all alike to MPI, so any one matches any other. A rank that has failed, or is leaving the
// program, goes to one more meeting and says so, and thereby reaches the others whatever they were about to
// do. What follows a meeting cannot throw until it has ended on every rank.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include <stagefuse/core/function_ref.hpp>
#include <stagefuse/core/stop_signal.hpp>
#include <stagefuse/mpi/api.hpp>
#include <stagefuse/mpi/failure.hpp>

namespace stagefuse::detail {

/// What a meeting is for. Ranks that come with different topics have lost step.
enum class topic : std::uint8_t { comparing, tasks_ended, sizes, parcels, funnel, transfer, sum, end };

class channel {
 public:
  /// Takes over the communicator, whose errors end the job: MPI cannot go on after one.
  explicit channel(MPI_Comm duplicate) : communicator_(duplicate) {
    MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
    int size = 0;
    MPI_Comm_size(communicator_, &size);
    MPI_Comm_rank(communicator_, &rank_);
    said_.resize(static_cast<std::size_t>(size));
    heard_.resize(ranks());
    requests_.reserve(2 * ranks());
  }
  channel(const channel&) = delete;
  channel& operator=(const channel&) = delete;

  MPI_Comm communicator() const noexcept { return communicator_; }
  std::size_t rank() const noexcept { return static_cast<std::size_t>(rank_); }
  std::size_t ranks() const noexcept { return said_.size(); }
  bool is_on_own_thread() const noexcept { return std::this_thread::get_id() == thread_; }
  bool is_busy() const noexcept { return depth_ != 0; }

  /// Runs `body`. If it throws on any rank, this throws on all.
  void in_step(function_ref<void()> body) {
    ++depth_;
    is_failure_known_ = false;
    try {
      require_open();
      body();
      if (depth_ == 1) meet(topic::end, 0, 0);
    } catch (...) {
      --depth_;
      announce_failure();
      throw;
    }
    --depth_;
  }

  /// Tells each rank `value_for(rank)`; see `heard_from`. All must give the same `subject` and `detail`.
  /// If `watched` is raised during the wait, the alarm is sounded.
  void meet(topic subject, std::uint64_t detail, function_ref<std::uint64_t(std::size_t)> value_for,
            const stop_signal* watched = nullptr) {
    require_open();
    for (std::size_t to = 0; to < ranks(); ++to) said_[to] = {detail, value_for(to), subject};
    hold_meeting(watched);
    is_failure_known_ = true;  // all have heard the same, so if this rank throws now, so does every other
    require_open();
    if (first_with(standing::failed) != ranks()) notice_.raise();
    for (std::size_t other = 1; other < ranks(); ++other) {
      if (heard_[other].subject == heard_[0].subject && heard_[other].detail == heard_[0].detail) continue;
      fail({"ranks 0 and ", other,
            " are out of step: every rank must run the same actions in the same order"});
    }
    is_failure_known_ = false;
  }

  void meet(topic subject, std::uint64_t detail, std::uint64_t value, const stop_signal* watched = nullptr) {
    meet(subject, detail, [=](std::size_t) { return value; }, watched);
  }

  /// At the last meeting.
  std::uint64_t heard_from(std::size_t other) const noexcept { return heard_[other].value; }

  bool all_said(std::uint64_t value) const noexcept {
    return std::all_of(heard_.begin(), heard_.end(), [&](const note& each) { return each.value == value; });
  }

  /// Sends and receives bytes whose sizes both ends know. No message is longer than `round_bytes`, so that
  /// MPI's counts, which are `int`, never overflow.
  void transfer(function_ref<std::span<const std::byte>(std::size_t)> outgoing,
                function_ref<std::span<std::byte>(std::size_t)> incoming, std::size_t round_bytes) {
    meet(topic::transfer, round_bytes, 0);
    for (std::size_t done = 0;; done += round_bytes) {
      const auto count_of = [&](std::size_t size) {
        return static_cast<int>(std::min(size - done, round_bytes));
      };
      requests_.clear();
      for (std::size_t step = 1; step < ranks(); ++step) {
        const std::size_t other = (rank() + step) % ranks();
        if (const auto bytes = incoming(other); bytes.size() > done) {
          MPI_Irecv(&bytes[done], count_of(bytes.size()), MPI_BYTE, static_cast<int>(other), data_tag,
                    communicator_, &requests_.emplace_back());
        }
        if (const auto bytes = outgoing(other); bytes.size() > done) {
          MPI_Isend(&bytes[done], count_of(bytes.size()), MPI_BYTE, static_cast<int>(other), data_tag,
                    communicator_, &requests_.emplace_back());
        }
      }
      if (requests_.empty()) return;
      MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    }
  }

  /// There is at most one number for each bucket or partition, so an `int` can count them.
  void add_up(std::span<std::uint64_t> numbers) {
    meet(topic::sum, numbers.size(), 0);
    MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_UINT64_T, MPI_SUM,
                  communicator_);
  }

  /// Asks the others to stop their tasks and come to a meeting. Whoever calls this must go on to throw.
  void sound_alarm() noexcept {
    if (std::exchange(has_sounded_alarm_, true)) return;
    for (int other = 0; other < static_cast<int>(ranks()); ++other) {
      if (other == rank_) continue;
      MPI_Isend(nullptr, 0, MPI_BYTE, other, alarm_tag, communicator_, &alarm_);
      MPI_Request_free(&alarm_);
    }
  }

  bool hears_alarm() const noexcept {
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, alarm_tag, communicator_, &found, MPI_STATUS_IGNORE);
    return found != 0;
  }

  /// Leaving takes two calls, so that a process can go to the last meetings of all its channels at once.
  void begin_leaving() noexcept {
    if (!is_open()) return;
    std::fill(said_.begin(), said_.end(), note{.state = standing::leaving});
    begin_meeting();
  }

  void finish_leaving() noexcept {
    if (is_open()) finish_meeting(nullptr);
    is_finalised_ = true;
    MPI_Comm_free(&communicator_);
  }

 private:
  static constexpr int data_tag = 0;
  static constexpr int alarm_tag = 1;

  enum class standing : std::uint8_t { working, failed, leaving };

  struct note {
    std::uint64_t detail = 0;
    std::uint64_t value = 0;
    topic subject = topic::end;
    standing state = standing::working;
    bool sounded_alarm = false;
  };

  std::size_t first_with(standing state) const noexcept {
    const auto found =
        std::find_if(heard_.begin(), heard_.end(), [&](const note& each) { return each.state == state; });
    return static_cast<std::size_t>(found - heard_.begin());
  }

  /// There are no more meetings once a rank has left.
  bool is_open() const noexcept { return first_with(standing::leaving) == ranks(); }

  void require_open() const {
    if (is_finalised_) fail({"MPI has been finalised, so this context can run no more jobs"});
    if (is_open()) return;
    fail({"rank ", first_with(standing::leaving),
          " has left the program; every rank must run the same actions"});
  }

  /// Call while handling the exception.
  void announce_failure() noexcept {
    if (std::exchange(is_failure_known_, true) || !is_open()) return;
    notice_.describe_current();
    sound_alarm();
    std::fill(said_.begin(), said_.end(), note{.state = standing::failed});
    hold_meeting(nullptr);
  }

  void hold_meeting(const stop_signal* watched) noexcept {
    begin_meeting();
    finish_meeting(watched);
    const std::size_t culprit = first_with(standing::failed);
    if (is_open() && culprit != ranks())
      MPI_Bcast(&notice_, sizeof notice_, MPI_BYTE, static_cast<int>(culprit), communicator_);
  }

  void begin_meeting() noexcept {
    for (note& each : said_) each.sounded_alarm = has_sounded_alarm_;
    has_sounded_alarm_ = false;
    MPI_Ialltoall(said_.data(), sizeof(note), MPI_BYTE, heard_.data(), sizeof(note), MPI_BYTE, communicator_,
                  &meeting_);
  }

  /// MPI's own wait would keep a core busy for as long as the slowest rank works.
  void finish_meeting(const stop_signal* watched) noexcept {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    for (int is_over = 0; MPI_Test(&meeting_, &is_over, MPI_STATUS_IGNORE), is_over == 0;) {
      if (watched != nullptr && watched->raised()) sound_alarm();
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited < 1ms)
        std::this_thread::yield();
      else
        std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 64, 1ms));
    }
    for (std::size_t other = 0; other < ranks(); ++other) {
      if (other == rank() || !heard_[other].sounded_alarm) continue;
      MPI_Recv(nullptr, 0, MPI_BYTE, static_cast<int>(other), alarm_tag, communicator_, MPI_STATUS_IGNORE);
    }
  }

  MPI_Comm communicator_;
  int rank_ = 0;
  std::thread::id thread_ = std::this_thread::get_id();
  std::vector<note> said_;
  std::vector<note> heard_;
  std::vector<MPI_Request> requests_;
  MPI_Request meeting_ = MPI_REQUEST_NULL;
  MPI_Request alarm_ = MPI_REQUEST_NULL;
  failure_notice notice_;
  int depth_ = 0;                   // of `in_step`
  bool is_failure_known_ = false;   // to every rank, so the exception in flight needs no meeting
  bool has_sounded_alarm_ = false;  // since the last meeting began
  bool is_finalised_ = false;
};

}  // namespace stagefuse::detail
