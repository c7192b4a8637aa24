#pragma once

// Records for a consumer that pulls. They are pushed into a buffer, one block at a time.

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>

#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/core/record_block.hpp>
#include <stagefuse/core/require.hpp>

namespace stagefuse {
namespace detail {

template <class T>
class stream_buffer {
 public:
  stream_buffer() = default;
  stream_buffer(const stream_buffer&) = delete;
  stream_buffer& operator=(const stream_buffer&) = delete;
  virtual ~stream_buffer() = default;

  /// The current record, or null at the end. Only this reads ahead, so nothing is computed before it is
  /// needed.
  STAGEFUSE_INLINE T* peek() { return next_ != end_ ? next_ : next_block(); }

  /// Steps past the current record, which stays valid until the next `peek`.
  STAGEFUSE_INLINE T* take() { return peek() != nullptr ? next_++ : nullptr; }

 protected:
  /// Appends any number of records, and returns whether more may follow.
  virtual bool refill(record_block<T>& block) = 0;

  void restart() noexcept {
    block_.clear();
    next_ = end_ = nullptr;
    more_ = true;
  }

 private:
  STAGEFUSE_NOINLINE T* next_block() {
    while (more_) {
      restart();
      try {
        more_ = refill(block_);
      } catch (...) {
        restart();
        throw;
      }
      next_ = block_.span().data();
      end_ = next_ + block_.size();
      if (!block_.empty()) return next_;
    }
    return nullptr;
  }

  record_block<T> block_;
  T* next_ = nullptr;
  T* end_ = nullptr;
  bool more_ = true;
};

template <class P>
class partition_buffer final : public stream_buffer<record_t<P>> {
  using block_type = record_block<record_t<P>>;

 public:
  partition_buffer(const P& input, task& work, std::int64_t partition)
      : task_(&work), records_(input, work, partition) {}

  /// A source's block can grow into any amount, so blocks start small and grow only while their output is.
  bool refill(block_type& block) override {
    const std::uint64_t outer =
        std::exchange(task_->source_block, std::min(task_->source_block, source_block_));
    const progress state = records_.next(detail::taking_blocks(
        [&](reference_t<P> record) { block.emplace_back(detail::own(static_cast<reference_t<P>>(record))); },
        [&](auto records) -> bool {
          block.append(records);
          return true;
        }));
    task_->source_block = outer;
    source_block_ =
        std::clamp<std::uint64_t>(source_block_ * block_type::most_heap_bytes / (block.bytes() + 1), 1,
                                  std::min(4 * source_block_, most_records));
    return state == progress::more;
  }

 private:
  // So that a block is still in the first-level cache when it is read.
  static constexpr std::uint64_t most_records =
      std::clamp<std::uint64_t>((16 << 10) / sizeof(record_t<P>), 64, records_per_block);

  task* task_;
  cursor_t<P> records_;
  std::uint64_t source_block_ = 1;
};

}  // namespace detail

/// A single-pass range of owned records, which may be moved from. It is a view: copies share one position,
/// and it works with standard and range-v3 adaptors. A record is valid until the next one is read.
template <class T>
class stream : public std::ranges::view_base {
 public:
  class iterator {
   public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using reference = T&;
    using pointer = T*;
    using iterator_category = std::input_iterator_tag;

    struct previous {
      T& operator*() const noexcept { return *record; }
      T* record;
    };

    iterator() = default;
    explicit iterator(detail::stream_buffer<T>* records) noexcept : records_(records) {}

    T& operator*() const { return *records_->peek(); }
    T* operator->() const { return records_->peek(); }
    iterator& operator++() {
      records_->take();
      return *this;
    }
    previous operator++(int) { return {records_->take()}; }
    bool operator==(const iterator& other) const { return at_end() == other.at_end(); }

   private:
    bool at_end() const { return records_ == nullptr || records_->peek() == nullptr; }

    detail::stream_buffer<T>* records_ = nullptr;
  };

  stream() = default;
  explicit stream(std::shared_ptr<detail::stream_buffer<T>> records) noexcept
      : records_(std::move(records)) {}

  [[nodiscard]] iterator begin() const noexcept { return iterator(records_.get()); }
  [[nodiscard]] iterator end() const noexcept { return {}; }

 private:
  std::shared_ptr<detail::stream_buffer<T>> records_;
};

namespace detail {

template <class P>
using stream_of = stream<record_t<P>>;

template <class P>
stream_of<P> open_stream(const P& input, task& work, std::int64_t partition) {
  return stream_of<P>(std::make_shared<partition_buffer<P>>(input, work, partition));
}

}  // namespace detail
}  // namespace stagefuse

template <class T>
inline constexpr bool ranges::enable_view<stagefuse::stream<T>> = true;
