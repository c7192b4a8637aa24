#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <stagefuse/core/erased.hpp>
#include <stagefuse/runtime/record_store.hpp>
#include <stagefuse/shuffle/bucket_reader.hpp>
#include <stagefuse/shuffle/page_store.hpp>
#include <stagefuse/shuffle/page_writer.hpp>

namespace stagefuse::detail {

/// Reads records of type T out of pages.
template <class T>
class decoding_cursor final : public block_cursor<T> {
 public:
  decoding_cursor(task& work, const bucket& records) noexcept : records_(work, records) {}

  progress next(block_sink<T> sink) override {
    block_.clear();
    const bool more = records_.read_while([&](byte_reader& in) {
      block_.emplace_back(in.read<T>());
      return block_.has_room();
    });
    if (!sink(block_.span())) return progress::stopped;
    return more ? progress::more : progress::finished;
  }

 private:
  bucket_reader records_;
  record_block<T> block_;
};

/// Passes each block of a partition to `take`.
template <class T>
void for_each_block(const block_node<T>& source, task& work, std::int64_t partition,
                    function_ref<void(std::span<T>)> take) {
  const auto blocks = source.open(work, partition);
  const auto sink = [&](std::span<T> block) {
    work.poll();
    take(block);
    return true;
  };
  while (blocks->next(sink) == progress::more) {
  }
}

template <class T>
void append_records(page_writer& pages, std::span<const T> records) {
  for (const T& each : records) pages.append(0, detail::encoded_size<T>(each)).template write_as<T>(each);
}

/// One partition of a cache. Records are kept as objects, which cost nothing to read, until the context's
/// memory is full; the rest of the partition then goes into pages, and so to disk. `Reference` is how
/// `source`'s records may be taken.
template <class Reference>
class kept_partition {
  using record = std::remove_cvref_t<Reference>;

 public:
  kept_partition(const block_node<record>& source, task& work, std::int64_t partition)
      : objects_(*work.memory), charge_(*work.budget) {
    std::optional<page_writer> rest;
    detail::for_each_block<record>(source, work, partition, [&](std::span<record> block) {
      size_ += std::ssize(block);
      while (!block.empty()) {
        if constexpr (spillable<record>) {
          if (!rest && work.budget->is_full()) rest.emplace(work, 1);
          if (rest) return detail::append_records<record>(*rest, block);
        }
        block = block.subspan(keep_some(block));
      }
    });
    if (rest) pages_.emplace(rest->finish(), 1, work);
  }

  std::int64_t size() const noexcept { return size_; }

  /// The same whichever of its records are on disk.
  STAGEFUSE_COLD std::uint64_t identity(const plan& whole) const {
    fingerprint print;
    print.write(size_);
    for (std::size_t i = 0; i < objects_.blocks(); ++i) {
      whole.poll();
      for (const record& each : objects_.block(i)) print.write(each);
    }
    buffer<std::byte> bytes;
    for (const page& each : encoded().pages) {
      whole.poll();
      bytes.resize(each.size);
      each.copy_to(bytes.data());
      for (byte_reader in(bytes.data()); in.position() != bytes.end();) print.write(in.read<record>());
    }
    return print.value();
  }

  std::unique_ptr<block_cursor<record>> open(task& work) const {
    return std::make_unique<cursor>(*this, work);
  }

 private:
  class cursor final : public block_cursor<record> {
   public:
    cursor(const kept_partition& kept, task& work) noexcept
        : task_(&work), objects_(&kept.objects_), rest_(work, kept.encoded()) {}

    progress next(block_sink<record> sink) override {
      if (unread_.empty()) {
        if (block_ == objects_->blocks()) return rest_.next(sink);
        unread_ = objects_->block(block_++);
      }
      const std::span<record> some =
          unread_.first(std::min<std::size_t>(unread_.size(), task_->source_block));
      unread_ = unread_.subspan(some.size());
      return sink(some) ? progress::more : progress::stopped;
    }

   private:
    task* task_;
    const record_store<record>* objects_;
    std::size_t block_ = 0;
    std::span<record> unread_;
    decoding_cursor<record> rest_;
  };

  bucket encoded() const noexcept { return pages_ ? (*pages_)[0] : bucket(); }

  /// Returns how many it kept. A lent block can hold any amount, and the budget must be asked in between.
  std::size_t keep_some(std::span<record> block) {
    const std::size_t enough = heap_bytes_ + record_block<record>::most_heap_bytes;
    const std::size_t most =
        std::min(block.size(), record_block<record>::most_heap_bytes / sizeof(record) + 1);
    std::size_t kept = 0;
    for (; kept < most && heap_bytes_ < enough; ++kept) {
      heap_bytes_ += detail::heap_bytes<counting::capacity>(block[kept]);
      objects_.push_back(static_cast<Reference>(block[kept]));
    }
    const std::size_t bytes = objects_.bytes() + heap_bytes_;
    if constexpr (spillable<record>)
      charge_.set_spillable(bytes);
    else
      charge_.set_unserializable(bytes);
    return kept;
  }

  record_store<record> objects_;
  std::size_t heap_bytes_ = 0;
  memory_charge charge_;
  std::optional<page_store> pages_;
  std::int64_t size_ = 0;
};

}  // namespace stagefuse::detail
