#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/runtime/checked_file.hpp>

namespace stagefuse::detail {

/// A nameless file in `temp_dir`, lent out in slots of one size. Slots are reused, so it grows only to the
/// most that was spilled at one time, and it is gone once nothing is left in it.
class spill_file : public checked_file {
 public:
  static constexpr std::size_t slot_bytes = std::size_t{1} << 20;

  explicit spill_file(const std::filesystem::path& folder)
      : checked_file(folder, file_use::scratch, "a spill file in temp_dir " + quote(folder.string())) {}

  /// The offset of `count` slots in a row.
  std::int64_t take(std::size_t count) {
    const std::lock_guard lock(mutex_);
    if (count == 1 && !free_.empty()) return free_.pop_back();
    free_.reserve(slots_ + count);  // so that `give_back` cannot fail
    return static_cast<std::int64_t>(std::exchange(slots_, slots_ + count) * slot_bytes);
  }

  void give_back(std::span<const std::int64_t> offsets) noexcept {
    const std::lock_guard lock(mutex_);
    for (std::size_t i = offsets.size(); i-- > 0;) free_.emplace_back(offsets[i]);
  }

 private:
  std::mutex mutex_;
  buffer<std::int64_t> free_;
  std::size_t slots_ = 0;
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
    if (file_) file_->give_back(offsets_.span());
  }

  /// Returns where the bytes went.
  STAGEFUSE_COLD std::int64_t write(std::span<const std::byte> bytes, spill_space& space) {
    if (!file_) file_ = space.next_file();
    const std::size_t slots = round_up(bytes.size(), spill_file::slot_bytes) / spill_file::slot_bytes;
    offsets_.reserve(offsets_.size() + slots);
    const std::int64_t offset = file_->take(slots);
    for (std::size_t i = 0; i < slots; ++i)
      offsets_.emplace_back(offset + static_cast<std::int64_t>(i * spill_file::slot_bytes));
    file_->write(offset, bytes);
    return offset;
  }

  const checked_file* file() const noexcept { return file_.get(); }

 private:
  std::shared_ptr<spill_file> file_;
  buffer<std::int64_t> offsets_;
};

}  // namespace stagefuse::detail
