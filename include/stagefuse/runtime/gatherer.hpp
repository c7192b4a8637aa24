#pragma once

#include <cstddef>
#include <mutex>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include <stagefuse/runtime/record_store.hpp>

namespace stagefuse::detail {

/// Moves the tasks' records into one vector, in partition order. Only one thread can fill a vector, so a task
/// that ends does what it can while the others still run, which also frees its memory for them.
template <class T>
class gatherer {
 public:
  explicit gatherer(std::size_t tasks) {
    for (std::size_t i = 0; i < tasks; ++i) waiting_.emplace_back();
  }

  STAGEFUSE_NOINLINE void add(std::size_t task, record_store<T> records) {
    const std::size_t size = records.size();
    std::unique_lock lock(mutex_);
    waiting_[task].emplace(std::move(records));
    total_ += size;
    ++arrived_;
    if (std::exchange(appending_, true)) return;
    while (next_ < waiting_.size() && waiting_[next_] && make_room()) {
      lock.unlock();
      append_next();
      lock.lock();
    }
    appending_ = false;
  }

  std::vector<T> finish() {
    if (result_.capacity() < total_ || result_.capacity() / 2 > total_) move_to_room_for(total_);
    while (next_ < waiting_.size()) append_next();
    return std::move(result_);
  }

 private:
  /// Reserves on a guess, once. Room that is never touched costs no memory, and `finish` mends a bad guess.
  bool make_room() {
    if (result_.capacity() == 0 && total_ * sizeof(T) >= huge_page_bytes) {
      try {
        move_to_room_for(total_ + (total_ + total_ / 2) / arrived_ * (waiting_.size() - arrived_));
      } catch (const std::bad_alloc&) {
        return false;
      }
    }
    return result_.capacity() >= total_;
  }

  STAGEFUSE_NOINLINE void move_to_room_for(std::size_t size) {
    std::vector<T> earlier = std::exchange(result_, vector_with_room_for<T>(size));
    append(earlier);
  }

  STAGEFUSE_NOINLINE void append_next() {
    waiting_[next_++]->drain([&](std::span<T> block) { append(block); });
  }

  template <class Records>
  void append(Records& records) {
    for (auto&& each : records) result_.push_back(static_cast<T&&>(each));
  }

  std::mutex mutex_;
  buffer<std::optional<record_store<T>>> waiting_;
  std::size_t total_ = 0;
  std::size_t arrived_ = 0;
  bool appending_ = false;  // whoever sets it owns the two below
  std::size_t next_ = 0;
  std::vector<T> result_;
};

}  // namespace stagefuse::detail
