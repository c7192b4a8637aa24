#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <stagefuse/runtime/context.hpp>
#include <stagefuse/runtime/record_store.hpp>

namespace stagefuse::detail {

/// Moves the tasks' records into one vector, in partition order. Only one thread can fill a vector. So the
/// task whose turn it is hands its records over as it goes, while they are in the cache; and a task that ends
/// moves what it can of others', which frees their memory for those that still run.
template <class T>
class gatherer {
 public:
  /// One task's records, on their way.
  class part {
   public:
    part(gatherer& whole, task& work) noexcept : whole_(&whole), task_(&work), kept_(*work.memory) {}

    template <class Value>
    STAGEFUSE_INLINE void push_back(Value&& value) {
      kept_.push_back(std::forward<Value>(value));
    }

    template <class Element>
    void append(std::span<Element> block) {
      if (!has_turn_ || kept_.blocks() != 0 || !whole_->has_room_for(block.size()))
        return kept_.append(block);
      detail::append_all(whole_->result_, block);
      task_->report.output_records += std::ssize(block);
    }

    /// Call between the source's blocks.
    STAGEFUSE_INLINE void offer() {
      if (kept_.bytes() > due_) hand_over_if_in_turn();
    }

    void finish() {
      task_->report.output_records += static_cast<std::int64_t>(kept_.size());
      whole_->add(task_->index, std::move(kept_));
    }

   private:
    STAGEFUSE_NOINLINE void hand_over_if_in_turn() {
      const std::size_t size = kept_.size();
      has_turn_ = whole_->offer(*task_, kept_, size);
      if (has_turn_) task_->report.output_records += static_cast<std::int64_t>(size);
      due_ = kept_.bytes() + memory_pool::chunk_bytes;
    }

    gatherer* whole_;
    task* task_;
    record_store<T> kept_;
    std::size_t due_ = memory_pool::chunk_bytes;
    bool has_turn_ = false;
  };

  gatherer(std::size_t tasks, context_state& context) : context_(&context) {
    for (std::size_t i = 0; i < tasks; ++i) waiting_.emplace_back();
  }

  /// In a cluster every part waits here, since the other ranks need it too.
  std::span<std::optional<record_store<T>>> waiting() noexcept { return waiting_.span(); }

  std::vector<T> finish() {
    const std::size_t total = result_.size() + waiting_records_;
    if (result_.capacity() < total || result_.capacity() / 8 > total) move_to(vector_with_room_for<T>(total));
    while (next_ < waiting_.size()) append(*waiting_[next_++], false);
    return std::move(result_);
  }

 private:
  /// Takes what a running task has so far, if it is that task's turn. The vector is then that task's alone
  /// until it ends.
  bool offer(const task& work, record_store<T>& records, std::size_t size) {
    std::unique_lock lock(mutex_);
    if (is_appending_ || next_ != work.index || !make_room(size, work.share_done)) return false;
    const bool others_run = arrived_ + 1 < waiting_.size();
    lock.unlock();
    append(records, others_run);
    return true;
  }

  STAGEFUSE_NOINLINE void add(std::size_t task, record_store<T> records) {
    const std::size_t size = records.size();
    std::unique_lock lock(mutex_);
    waiting_[task].emplace(std::move(records));
    waiting_records_ += size;
    ++arrived_;
    if (std::exchange(is_appending_, true)) return;
    while (next_ < waiting_.size() && waiting_[next_] && make_room(0, 0)) {
      record_store<T>& first = *waiting_[next_++];
      waiting_records_ -= first.size();
      const bool others_run = arrived_ < waiting_.size();
      lock.unlock();
      append(first, others_run);
      lock.lock();
    }
    is_appending_ = false;
  }

  bool has_room_for(std::size_t more) const noexcept { return result_.capacity() - result_.size() >= more; }

  /// Reserves on a generous guess, since room that is never touched costs no memory.
  bool make_room(std::size_t more, double share_done) {
    if (context_->peers != nullptr) return false;
    if (has_room_for(waiting_records_ + more)) return true;
    const std::size_t of_ended_tasks = result_.size() + waiting_records_;
    const std::size_t known = of_ended_tasks + more;
    const double tasks_done = static_cast<double>(arrived_) + share_done;
    if (known * sizeof(T) < huge_page_bytes || tasks_done == 0) return false;
    const auto sample = static_cast<double>(share_done > 0 ? known : of_ended_tasks);
    const double rest = 2 * sample * (static_cast<double>(waiting_.size()) / tasks_done - 1);
    const auto most = static_cast<double>(this_machine().memory_bytes) / 2 / sizeof(T);
    std::vector<T> larger;
    try {
      larger = vector_with_room_for<T>(
          known + std::max(result_.size(), static_cast<std::size_t>(std::clamp(rest, 0.0, most))));
    } catch (const std::bad_alloc&) {
      return false;  // `finish` asks for no more than is needed
    }
    move_to(std::move(larger));
    return true;
  }

  STAGEFUSE_NOINLINE void move_to(std::vector<T> room) {
    detail::append_all(room, result_);
    result_.swap(room);
  }

  /// As the vector grows, the memory that this frees goes back to the system, but for what other tasks may
  /// want of it.
  STAGEFUSE_NOINLINE void append(record_store<T>& records, bool others_run) {
    largest_part_ = std::max(largest_part_, records.bytes());
    const std::size_t wanted = others_run ? largest_part_ / 2 : 0;
    records.drain([&](std::span<T> block) {
      detail::append_all(result_, block);
      if (++blocks_moved_ % memory_pool::chunks_between_trims == 0) context_->trim_memory(wanted);
    });
  }

  context_state* context_;
  std::mutex mutex_;
  buffer<std::optional<record_store<T>>> waiting_;
  std::size_t waiting_records_ = 0;
  std::size_t arrived_ = 0;
  std::size_t next_ = 0;
  bool is_appending_ = false;  // a task that has ended is at work on the vector
  // These belong to whoever has the turn.
  std::vector<T> result_;
  std::size_t blocks_moved_ = 0;
  std::size_t largest_part_ = 0;  // in bytes
};

}  // namespace stagefuse::detail
