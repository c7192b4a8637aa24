#pragma once

// Sends a stage's pages to the ranks that claim them, in rounds. In each, a rank sends each rank one
// *parcel*: whole pages, then a label for each, then their number. A parcel is received straight into the
// memory where its pages stay, and what has been sent is freed at once, so the same chunks serve again. A
// rank's own pages take that way too, since they lie between the others.
//
// Ranks hold unbroken runs of tasks and send in the order of those, so with one output for each sender, in
// rank order, a bucket's pages are in the order of the map tasks.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <stagefuse/mpi/channel.hpp>
#include <stagefuse/runtime/stage_run.hpp>
#include <stagefuse/shuffle/key.hpp>
#include <stagefuse/shuffle/page_store.hpp>

namespace stagefuse::detail {

class page_delivery {
 public:
  /// `work` lends its memory, and is charged with what spills.
  page_delivery(channel& talk, page_store& written, stage_run& tasks, task& work, std::size_t round_bytes)
      : talk_(&talk),
        tasks_(&tasks),
        work_(&work),
        round_bytes_(round_bytes),
        buckets_(written.buckets()),
        outputs_(written.take_outputs()) {
    for (std::size_t i = 0; i < talk.ranks(); ++i) routes_.emplace_back(work);
  }

  void address(std::span<const claim> readers, function_ref<std::int64_t(std::size_t)> partition_of_bucket) {
    for (const task& writer : tasks_->own()) {
      for (const page& each : outputs_[writer.index]->pages) {
        const claim first{partition_of_bucket(each.bucket), 0};
        for (auto reader = std::lower_bound(readers.begin(), readers.end(), first);
             reader != readers.end() && reader->partition == first.partition; ++reader) {
          routes_[static_cast<std::size_t>(reader->rank)].queue.emplace_back(
              queued_page{writer.index, &each});
        }
      }
    }
  }

  page_store deliver() {
    while (run_round()) free_what_was_sent();
    outputs_.clear();
    page_store received(routes_.size(), buckets_, true);
    for (std::size_t i = 0; i < routes_.size(); ++i) received.put(i, std::move(routes_[i].received), *work_);
    return received;
  }

 private:
  struct label {
    std::uint64_t size;
    std::uint64_t bucket;
  };
  static_assert(sizeof(label) >= page_slack, "the labels are the last page's slack");

  struct queued_page {
    std::size_t writer;
    const page* contents;

    auto operator<=>(const queued_page&) const = default;
  };

  /// To and from one rank.
  struct route {
    explicit route(const task& work) noexcept : received(work) {}

    buffer<queued_page> queue;
    std::size_t sent = 0;
    std::size_t parcel_pages = 0;
    std::size_t parcel_bytes = 0;
    buffer<std::byte> outgoing;
    std::span<std::byte> incoming;
    map_output received;
  };

  /// Returns whether any rank had anything left.
  bool run_round() {
    work_->stop->poll();
    bool has_more = false;
    for (route& each : routes_) has_more = measure_parcel(each) || has_more;
    talk_->meet(topic::parcels, buckets_,
                [&](std::size_t to) { return 2 * routes_[to].parcel_bytes + (has_more ? 1 : 0); });
    if (talk_->all_said(0)) return false;

    for (std::size_t other = 0; other < routes_.size(); ++other) {
      route& each = routes_[other];
      const std::size_t size = talk_->heard_from(other) / 2;
      each.incoming = each.received.memory.allocate(size, size);
      const bool is_local = other == talk_->rank();
      if (!is_local) each.outgoing.resize(each.parcel_bytes);
      pack(each, is_local ? each.incoming : each.outgoing.span(), is_local);
    }
    talk_->transfer([&](std::size_t to) { return routes_[to].outgoing.span(); },
                    [&](std::size_t from) { return routes_[from].incoming; }, round_bytes_);
    for (route& each : routes_) unpack(each);
    return true;
  }

  /// A parcel fits a round, unless its one page does not. Returns whether there is one.
  bool measure_parcel(route& to) const noexcept {
    to.parcel_pages = to.parcel_bytes = 0;
    for (const queued_page& next : to.queue.span().subspan(to.sent)) {
      const std::size_t larger =
          std::max(to.parcel_bytes, sizeof to.parcel_pages) + next.contents->size + sizeof(label);
      if (to.parcel_pages != 0 && larger > round_bytes_) break;
      to.parcel_bytes = larger;
      ++to.parcel_pages;
    }
    return to.parcel_pages != 0;
  }

  static std::byte* labels_in(std::span<std::byte> parcel, std::size_t pages) noexcept {
    return &parcel[parcel.size() - sizeof pages - pages * sizeof(label)];
  }

  void pack(route& to, std::span<std::byte> parcel, bool is_local) {
    if (parcel.empty()) return;
    std::byte* at = parcel.data();
    std::byte* labels = labels_in(parcel, to.parcel_pages);
    for (const auto& [writer, contents] : to.queue.span().subspan(to.sent, to.parcel_pages)) {
      contents->copy_to(std::exchange(at, at + contents->size));
      const label about{contents->size, contents->bucket};
      std::memcpy(std::exchange(labels, labels + sizeof about), &about, sizeof about);
      if (!is_local)
        tasks_->all()[writer].report.sent_bytes += static_cast<std::int64_t>(about.size + sizeof about);
    }
    std::memcpy(labels, &to.parcel_pages, sizeof to.parcel_pages);
    to.sent += to.parcel_pages;
  }

  void unpack(route& from) {
    if (from.incoming.empty()) return;
    const auto pages = load<std::size_t>(from.incoming.last(sizeof(std::size_t)).data());
    const std::byte* at = from.incoming.data();
    for (std::size_t i = 0; i < pages; ++i) {
      const auto about = load<label>(labels_in(from.incoming, pages) + i * sizeof(label));
      from.received.pages.emplace_back(page{std::exchange(at, at + about.size), about.size,
                                            static_cast<std::uint32_t>(about.bucket), false});
    }
    from.received.update_charge();
    if (from.received.memory.bytes() * routes_.size() >= work_->budget->batch_bytes() && must_spill(*work_))
      from.received.spill(buckets_, *work_);
  }

  void free_what_was_sent() {
    queued_page earliest{outputs_.size(), nullptr};
    for (const route& each : routes_) {
      if (each.sent != each.queue.size()) earliest = std::min(earliest, each.queue[each.sent]);
    }
    while (freed_ < earliest.writer) outputs_[freed_++].reset();
    if (earliest.contents == nullptr || earliest.contents->on_disk) return;
    outputs_[freed_]->memory.release_before(earliest.contents->data());
    outputs_[freed_]->update_charge();
  }

  channel* talk_;
  stage_run* tasks_;
  task* work_;
  std::size_t round_bytes_;
  std::size_t buckets_;
  buffer<std::unique_ptr<map_output>> outputs_;
  std::size_t freed_ = 0;
  buffer<route> routes_;
};

}  // namespace stagefuse::detail
