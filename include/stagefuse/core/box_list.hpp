#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/footprint.hpp>

namespace stagefuse::detail {

/// Owns the parts of records that have no serializer.
class box_list {
 public:
  struct any_box {
    any_box() = default;
    any_box(const any_box&) = delete;
    any_box& operator=(const any_box&) = delete;
    virtual ~any_box() = default;
  };

  template <class T>
  struct box final : any_box {
    template <class Value>
    box(std::in_place_t, Value&& initial) : value(std::forward<Value>(initial)) {}

    T take() {
      if constexpr (copyable<T>) {
        return value;
      } else {
        if (taken.exchange(true)) fail({"a record that cannot be copied was needed twice after a shuffle"});
        return std::move(value);
      }
    }

    T value;
    std::atomic<bool> taken = false;
  };

  template <class T, class Value>
  any_box* add(Value&& value) {
    auto added = std::make_unique<box<T>>(std::in_place, std::forward<Value>(value));
    bytes_ += sizeof(box<T>) + bookkeeping_bytes + detail::heap_bytes<counting::capacity>(added->value);
    return boxes_.emplace_back(std::move(added)).get();
  }

  void adopt(box_list&& other) {
    for (auto& each : other.boxes_) boxes_.push_back(std::move(each));
    bytes_ += other.bytes_;
  }

  std::size_t bytes() const noexcept { return bytes_; }

 private:
  static constexpr std::size_t bookkeeping_bytes = 24;

  std::vector<std::unique_ptr<any_box>> boxes_;
  std::size_t bytes_ = 0;
};

}  // namespace stagefuse::detail
