#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>

namespace stagefuse::detail {

/// A value that the first task to want it works out, while any others wait.
template <class T>
class worked_out_once {
 public:
  template <class Work>
  T get(const Work& work) {
    const std::lock_guard lock(mutex_);
    if (!value_) value_ = work();
    return *value_;
  }

 private:
  std::mutex mutex_;
  std::optional<T> value_;
};

/// Whether a stretch of lines ends within a quoted cell, for each way that it may begin.
struct quote_effect {
  bool from_outside = false;
  bool from_inside = true;
  std::int64_t bytes_without_quotes = 0;  // all of them, or -1 if it has a quote

  bool is_settled() const noexcept { return from_outside == from_inside; }
  bool from(bool inside) const noexcept { return inside ? from_inside : from_outside; }
};

/// What the tasks that read later pieces of a file learn of an earlier one. Sharing it keeps the extra
/// reading in proportion to the file, however many pieces it has.
struct piece_notes {
  enum class quoting : std::uint8_t { unknown, outside, inside };

  worked_out_once<std::int64_t> lines;
  worked_out_once<quote_effect> quotes;
  std::atomic<quoting> start = quoting::unknown;
};

}  // namespace stagefuse::detail
