#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/task.hpp>
#include <stagefuse/io/output.hpp>
#include <stagefuse/runtime/memory_budget.hpp>
#include <stagefuse/runtime/spill_space.hpp>

namespace stagefuse::detail {

/// Bytes that wait for their turn: in memory while there is some to spare, and after that on disk.
class backlog {
 public:
  /// `allowance` is the memory that all the backlogs of one stream may still take.
  backlog(memory_budget& budget, std::atomic<std::int64_t>& allowance) noexcept
      : allowance_(&allowance), charge_(budget) {}
  backlog(const backlog&) = delete;
  backlog& operator=(const backlog&) = delete;
  ~backlog() { *allowance_ += static_cast<std::int64_t>(held_); }

  void add(std::string_view bytes, task& work) {
    if (!recent_.empty() && recent_.size() + bytes.size() > batch_bytes) set_aside(work);
    if (!recent_.empty()) recent_.reserve(batch_bytes);
    recent_.resize(recent_.size() + bytes.size());
    bytes.copy(recent_.end() - bytes.size(), bytes.size());
  }

  /// Keeps what was added lately, or spills it.
  void set_aside(task& work) {
    if (recent_.empty()) return;
    if (*allowance_ <= 0 || work.budget->is_full()) {
      const std::span<const std::byte> bytes = std::as_bytes(recent_.span());
      batches_.emplace_back(batch{{}, disk_.write(bytes, *work.disk), bytes.size(), checksum_of(bytes)});
      work.report.spilled_bytes += std::ssize(bytes);
    } else {
      *allowance_ -= static_cast<std::int64_t>(recent_.capacity());
      charge_.set_spillable(held_ += recent_.capacity());
      batches_.emplace_back(batch{std::move(recent_)});
    }
    recent_ = {};
  }

  void drain(output::receiver take, function_ref<void()> poll) {
    for (batch& each : batches_) {
      poll();
      buffer<char> bytes = std::move(each.bytes);
      if (bytes.empty()) {
        bytes.resize(each.size);
        disk_.file()->read(each.offset, std::as_writable_bytes(bytes.span()), each.checksum);
      }
      take({bytes.data(), bytes.size()});
    }
    take({recent_.data(), recent_.size()});
  }

 private:
  static constexpr std::size_t batch_bytes = spill_slot::smallest;

  struct batch {
    buffer<char> bytes;  // empty if they are on disk
    std::int64_t offset = 0;
    std::size_t size = 0;
    std::uint64_t checksum = 0;
  };

  buffer<batch> batches_;
  buffer<char> recent_;
  std::size_t held_ = 0;
  std::atomic<std::int64_t>* allowance_;
  memory_charge charge_;
  spill_lease disk_;
};

/// Puts the bytes of tasks that run at once into one stream, in the order of the tasks. The earliest that has
/// not ended writes straight through, and the others keep a backlog, so that none waits for another.
class ordered_writer {
 public:
  /// Backlogs go to disk once they hold `most_held` bytes, or the memory limit is reached.
  ordered_writer(std::size_t tasks, output::receiver take, std::int64_t most_held)
      : take_(take), allowance_(most_held), turns_(tasks) {}

  STAGEFUSE_NOINLINE void write(std::string_view bytes, task& work) {
    std::unique_ptr<backlog>& waiting = turns_[work.index].waiting;
    if (current_ == work.index) {
      catch_up(work.index, work);
      return take_(bytes);
    }
    if (!waiting) waiting = std::make_unique<backlog>(*work.budget, allowance_);
    waiting->add(bytes, work);
  }

  /// If the turn is this task's, it also writes for those after it that have ended.
  STAGEFUSE_NOINLINE void finish(task& work) {
    turn& own = turns_[work.index];
    if (own.waiting && current_ != work.index) own.waiting->set_aside(work);
    std::unique_lock lock(mutex_);
    own.has_ended = true;
    if (current_ != work.index) return;
    for (std::size_t next = work.index; next < turns_.size() && turns_[next].has_ended; current_ = ++next) {
      lock.unlock();
      catch_up(next, work);
      lock.lock();
    }
  }

  /// For a rank whose tasks never had the turn: all that they wrote.
  void hand_over(output::receiver send, const stop_signal& stop) {
    for (turn& each : turns_) {
      if (const std::unique_ptr<backlog> waiting = std::move(each.waiting))
        waiting->drain(send, [&] { stop.poll(); });
    }
  }

 private:
  struct turn {
    std::unique_ptr<backlog> waiting;
    bool has_ended = false;
  };

  void catch_up(std::size_t index, const task& work) {
    if (const std::unique_ptr<backlog> waiting = std::move(turns_[index].waiting))
      waiting->drain(take_, [&] { work.poll(); });
  }

  output::receiver take_;
  std::atomic<std::int64_t> allowance_;
  std::vector<turn> turns_;
  std::mutex mutex_;
  std::atomic<std::size_t> current_ = 0;
};

}  // namespace stagefuse::detail
