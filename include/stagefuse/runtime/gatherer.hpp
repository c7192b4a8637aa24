#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <new>
#include <optional>
#include <type_traits>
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
  gatherer(std::size_t tasks, context_state& context) : context_(&context) {
    for (std::size_t i = 0; i < tasks; ++i) waiting_.emplace_back();
  }

  /// Takes what a running task has so far, if it is that task's turn. Returns how many records it took.
  STAGEFUSE_NOINLINE std::size_t offer(const task& work, record_store<T>& records) {
    std::unique_lock lock(mutex_);
    if (appending_ || next_ != work.index) return 0;
    const std::size_t size = records.size();
    if (!make_room(size, work.share_done)) return 0;
    total_ += size;
    appending_ = true;
    lock.unlock();
    records.drain([&](std::span<T> block) { append(block); });
    lock.lock();
    appending_ = false;
    return size;
  }

  STAGEFUSE_NOINLINE void add(std::size_t task, record_store<T> records) {
    const std::size_t size = records.size();
    std::unique_lock lock(mutex_);
    waiting_[task].emplace(std::move(records));
    total_ += size;
    ++arrived_;
    if (std::exchange(appending_, true)) return;
    while (next_ < waiting_.size() && waiting_[next_] && make_room(0, 0)) {
      const bool is_last_work = arrived_ == waiting_.size();
      lock.unlock();
      append_next(is_last_work);
      lock.lock();
    }
    appending_ = false;
  }

  std::vector<T> finish() {
    if (result_.capacity() < total_ || result_.capacity() / 4 > total_) move_to_room_for(total_);
    while (next_ < waiting_.size()) append_next(true);
    return std::move(result_);
  }

 private:
  /// Reserves on a guess, once. Room that is never touched costs no memory, and `finish` mends a bad guess.
  bool make_room(std::size_t more, double share_done) {
    const std::size_t known = total_ + more;
    const double tasks_done = static_cast<double>(arrived_) + share_done;
    if (result_.capacity() == 0 && known * sizeof(T) >= huge_page_bytes && tasks_done > 0) {
      const auto sample = static_cast<double>(share_done > 0 ? known : total_);
      const double rest = 1.5 * sample * (static_cast<double>(waiting_.size()) / tasks_done - 1);
      const auto most = static_cast<double>(this_machine().memory_bytes) / 2 / sizeof(T);
      try {
        move_to_room_for(known + static_cast<std::size_t>(std::clamp(rest, 0.0, most)));
      } catch (const std::bad_alloc&) {
        return false;
      }
    }
    return result_.capacity() >= known;
  }

  STAGEFUSE_NOINLINE void move_to_room_for(std::size_t size) {
    std::vector<T> earlier = std::exchange(result_, vector_with_room_for<T>(size));
    append(earlier);
  }

  /// With no task left to reuse the memory that this frees, it goes back to the system as the vector grows.
  STAGEFUSE_NOINLINE void append_next(bool is_last_work) {
    constexpr std::size_t blocks_between_trims = 64;
    std::size_t blocks = 0;
    waiting_[next_++]->drain([&](std::span<T> block) {
      append(block);
      if (is_last_work && ++blocks % blocks_between_trims == 0) context_->trim_memory();
    });
  }

  template <class Records>
  void append(Records& records) {
    if constexpr (std::is_trivially_copy_constructible_v<T> && std::is_copy_assignable_v<T>) {
      result_.insert(result_.end(), records.begin(), records.end());
    } else {
      for (auto&& each : records) result_.push_back(static_cast<T&&>(each));
    }
  }

  context_state* context_;
  std::mutex mutex_;
  buffer<std::optional<record_store<T>>> waiting_;
  std::size_t total_ = 0;
  std::size_t arrived_ = 0;
  bool appending_ = false;  // whoever sets it owns the two below
  std::size_t next_ = 0;
  std::vector<T> result_;
};

}  // namespace stagefuse::detail
