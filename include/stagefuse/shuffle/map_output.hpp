#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <utility>

#include <stagefuse/core/serialize.hpp>
#include <stagefuse/core/task.hpp>
#include <stagefuse/runtime/arena.hpp>
#include <stagefuse/runtime/memory_budget.hpp>
#include <stagefuse/runtime/spill_space.hpp>
#include <stagefuse/shuffle/page.hpp>

namespace stagefuse::detail {

inline bool must_spill(const task& work) noexcept {
  return work.budget->is_full() || work.whole->settings().always_spill;
}

/// All that one task wrote, and the memory and disk that hold it.
class map_output {
 public:
  explicit map_output(const task& work) noexcept
      : memory(*work.memory), addresses_(*work.memory), charge_(*work.budget) {}
  STAGEFUSE_NOINLINE map_output(map_output&&) noexcept = default;
  map_output& operator=(map_output&&) = delete;
  STAGEFUSE_NOINLINE ~map_output() = default;

  std::span<page> resident_pages() const noexcept { return pages.span().subspan(pages_on_disk_); }

  bool has_spilled() const noexcept { return pages_on_disk_ != 0; }

  /// What spilling would free.
  std::size_t resident_bytes() const noexcept {
    return memory.bytes() + 2 * resident_pages().size() * sizeof(page);
  }

  void update_charge() {
    charge_.set_spillable(memory.bytes() + addresses_.bytes() + 2 * pages.size() * sizeof(page));
    charge_.set_unserializable(boxes.bytes());
  }

  /// Spills, as part of this output, those of the tasks that come next.
  STAGEFUSE_COLD void spill_with(std::span<const std::unique_ptr<map_output>> following, std::size_t buckets,
                                 task& work) {
    for (const auto& other : following) {
      for (const page& each : std::exchange(other->pages, {})) pages.emplace_back(each);
    }
    spill(buckets, work);
    for (const auto& other : following) {
      other->memory.clear();
      other->update_charge();
    }
    buffer<page> few;
    for (const page& each : pages) few.emplace_back(each);
    pages = std::move(few);
  }

  /// Moves the pages that are in memory to disk, bucket after bucket. Neighbours of one bucket become one
  /// page.
  STAGEFUSE_COLD void spill(std::size_t buckets, task& work) {
    const stopwatch timing(work.report.shuffle_write_seconds);
    const std::span<page> resident = resident_pages();
    page_index order;
    order.build({&resident, 1}, buckets);
    pages.resize(pages_on_disk_);
    buffer<std::byte> slot;
    for (const page& each : order.all()) {
      if (slot.size() + each.size > spill_slot::smallest) write_slot(slot, work);
      if (slot.empty() || pages.back().bucket != each.bucket)
        pages.emplace_back(page{nullptr, 0, each.bucket, true});
      pages.back().size += each.size;
      slot.resize(slot.size() + each.size);
      each.copy_to(slot.end() - each.size);
    }
    write_slot(slot, work);
    memory.clear();
    update_charge();
  }

  arena memory;
  box_list boxes;
  buffer<page> pages;
  std::int64_t records = 0;
  std::int64_t bytes = 0;

 private:
  /// Writes the bytes of the pages that have no address yet.
  STAGEFUSE_COLD void write_slot(buffer<std::byte>& slot, task& work) {
    if (slot.empty()) return;
    work.poll();
    const std::int64_t offset = disk_.write(slot.span(), *work.disk);
    for (std::size_t at = 0; pages_on_disk_ < pages.size(); at += pages[pages_on_disk_++].size) {
      page& written = pages[pages_on_disk_];
      written.where = ::new (addresses_.allocate(sizeof(disk_address), sizeof(disk_address)).data())
          disk_address{disk_.file(), offset + static_cast<std::int64_t>(at),
                       checksum_of(slot.span().subspan(at, written.size))};
    }
    work.report.spilled_bytes += std::ssize(slot);
    slot.clear();
  }

  arena addresses_;
  spill_lease disk_;
  std::size_t pages_on_disk_ = 0;  // they come first
  memory_charge charge_;
};

}  // namespace stagefuse::detail
