#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/runtime/checked_file.hpp>

namespace stagefuse::detail {

/// A stretch of a spill file, of 2^size_class mebibytes.
struct spill_slot {
  static constexpr std::size_t smallest = std::size_t{1} << 20;

  std::int64_t offset;
  std::size_t size_class;

  std::int64_t size() const noexcept { return static_cast<std::int64_t>(smallest << size_class); }
};

/// A nameless file in `temp_dir`, lent out in slots. They are reused, so it grows only to the most that was
/// spilled at one time, and it is gone once nothing is left in it.
class spill_file : public checked_file {
 public:
  explicit spill_file(const std::filesystem::path& folder)
      : checked_file(folder, file_use::scratch, "a spill file in temp_dir " + quote(folder.string())) {}

  spill_slot take(std::size_t bytes) {
    spill_slot slot{0, static_cast<std::size_t>(64 - std::countl_zero((bytes - 1) / spill_slot::smallest))};
    const std::lock_guard lock(mutex_);
    size_class& kind = classes_[slot.size_class];
    if (kind.free.empty()) kind.free.reserve(++kind.made);  // so that `give_back` cannot fail
    slot.offset = kind.free.empty() ? std::exchange(end_, end_ + slot.size()) : kind.free.pop_back();
    return slot;
  }

  void give_back(spill_slot slot) noexcept {
    discard(slot.offset, slot.size());
    const std::lock_guard lock(mutex_);
    classes_[slot.size_class].free.emplace_back(slot.offset);
  }

 private:
  struct size_class {
    buffer<std::int64_t> free;
    std::size_t made = 0;
  };

  std::mutex mutex_;
  std::array<size_class, 44> classes_;
  std::int64_t end_ = 0;
};

/// A context's spill files. Tasks share a few, so descriptors stay few and writers seldom queue on one.
class spill_space {
 public:
  explicit spill_space(const std::filesystem::path& folder) noexcept : folder_(&folder) {}

  STAGEFUSE_COLD std::shared_ptr<spill_file> next_file() {
    const std::lock_guard lock(mutex_);
    std::weak_ptr<spill_file>& turn = files_[turns_++ % files_.size()];
    std::shared_ptr<spill_file> file = turn.lock();
    if (!file) turn = file = std::make_shared<spill_file>(*folder_);
    return file;
  }

 private:
  const std::filesystem::path* folder_;
  std::mutex mutex_;
  std::array<std::weak_ptr<spill_file>, 8> files_;
  std::size_t turns_ = 0;
};

/// The slots that one writer holds, all in one file.
class spill_lease {
 public:
  spill_lease() = default;
  spill_lease(spill_lease&&) noexcept = default;
  spill_lease& operator=(spill_lease&&) = delete;
  STAGEFUSE_NOINLINE ~spill_lease() {
    if (file_.use_count() == 1) return;  // closing it frees everything, and faster
    for (const spill_slot& each : held_) file_->give_back(each);
  }

  /// Returns where the bytes went.
  STAGEFUSE_COLD std::int64_t write(std::span<const std::byte> bytes, spill_space& space) {
    if (!file_) file_ = space.next_file();
    held_.reserve(held_.size() + 1);
    const std::int64_t offset = held_.emplace_back(file_->take(bytes.size())).offset;
    file_->write(offset, bytes);
    return offset;
  }

  const checked_file* file() const noexcept { return file_.get(); }

 private:
  std::shared_ptr<spill_file> file_;
  buffer<spill_slot> held_;
};

}  // namespace stagefuse::detail
