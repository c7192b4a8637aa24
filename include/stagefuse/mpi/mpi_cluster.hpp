#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <future>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stagefuse/mpi/channel.hpp>
#include <stagefuse/mpi/job_survey.hpp>
#include <stagefuse/mpi/page_delivery.hpp>
#include <stagefuse/mpi/placement.hpp>
#include <stagefuse/mpi/task_outcomes.hpp>
#include <stagefuse/runtime/cluster.hpp>

namespace stagefuse::detail {

class mpi_cluster final : public cluster {
 public:
  mpi_cluster(channel& talk, std::size_t round_bytes) noexcept
      : cluster(static_cast<std::int64_t>(talk.rank()), static_cast<std::int64_t>(talk.ranks())),
        talk_(&talk),
        round_bytes_(round_bytes) {}

  void in_step(function_ref<void()> body) override {
    if (!is_driver()) {
      fail(
          {"an action of an MPI context must be called on the thread that made the context, and not inside a "
           "task; a plain context works anywhere"});
    }
    talk_->in_step(body);
  }

  void place(plan& whole, layout& result, result_reader reader, const char* pipeline_type) override {
    const job_survey survey(whole, result, pipeline_type, outcomes_.accumulators_made());
    if (!all_have(survey.summary())) refuse(survey);
    claim_router(*this, whole).route(result, reader);
  }

  void run_tasks(stage_run& tasks, function_ref<void()> run_own) override {
    const bool is_halted = !tasks.own().empty() && run_until_alarm(tasks, run_own);
    if (tasks.has_failed()) talk_->sound_alarm();
    const bool is_troubled = is_halted || tasks.has_failed();
    const std::uint64_t which =
        tasks.size() == 0 ? 0 : mix(tasks.size(), static_cast<std::uint64_t>(tasks.all()[0].partition()));
    talk_->meet(topic::tasks_ended, which, is_troubled ? 1 : 0, is_troubled ? nullptr : &tasks.stop());
    const bool all_succeeded = talk_->all_said(0);
    if (!all_succeeded) tasks.conclude();
    if (!is_troubled) tasks.stop().poll();
    // The rank that failed throws its own exception, and so brings it to this meeting.
    if (!all_succeeded && !tasks.has_failed()) talk_->meet(topic::end, 0, 0);
  }

  void share_posts(stage_run& tasks, byte_receiver take) override {
    buffer<std::byte> posts;
    for (task& each : tasks.own()) {
      each.report.sent_bytes += std::ssize(each.posted) * (ranks - 1);
      append_entry(posts, each.index, std::exchange(each.posted, {}).span());
    }
    share_entries(posts.span(), take);
  }

  void share_outcomes(stage_run& tasks) override {
    buffer<std::byte> outcomes;
    for (const task& each : tasks.own()) append_entry(outcomes, each.index, outcomes_.write(each).span());
    share_entries(outcomes.span(), [&](std::size_t index, std::span<const std::byte> bytes) {
      outcomes_.read(bytes, tasks.all()[index]);
    });
  }

  void deliver(page_store& pages, std::span<const claim> readers,
               function_ref<std::int64_t(std::size_t)> partition_of_bucket, stage_run& tasks) override {
    if (tasks.size() == 0) return;
    task& first = tasks.all().front();
    const std::int64_t spilled_before = first.report.spilled_bytes;
    page_delivery delivery(*talk_, pages, tasks, tasks.own().empty() ? first : tasks.own().front(),
                           round_bytes_);
    delivery.address(readers, partition_of_bucket);
    pages = delivery.deliver();

    // What a rank with no task has spilled is reported with the stage's first.
    auto stray =
        static_cast<std::uint64_t>(tasks.own().empty() ? first.report.spilled_bytes - spilled_before : 0);
    add_up({&stray, 1});
    first.report.spilled_bytes += static_cast<std::int64_t>(stray);
  }

  void share(std::span<const std::byte> own, byte_receiver take) override {
    talk_->meet(topic::sizes, 0, own.size());
    std::vector<buffer<std::byte>> received(talk_->ranks());
    for (std::size_t from = 0; from < received.size(); ++from) {
      if (from != talk_->rank()) received[from].resize(talk_->heard_from(from));
    }
    talk_->transfer([&](std::size_t) { return own; }, [&](std::size_t from) { return received[from].span(); },
                    round_bytes_);
    for (std::size_t from = 0; from < received.size(); ++from) {
      const buffer<std::byte> bytes = std::move(received[from]);
      take(from, from == talk_->rank() ? own : bytes.span());
    }
  }

  void funnel(function_ref<void(text_receiver)> produce, text_receiver take) override {
    for (std::size_t sender = 1; sender < talk_->ranks(); ++sender) {
      if (sender == talk_->rank()) {
        produce([&](std::string_view piece) {
          if (!piece.empty()) pass_to_leader(sender, piece, take);
        });
      }
      while (pass_to_leader(sender, {}, take)) {
      }
    }
  }

  void add_up(std::span<std::uint64_t> numbers) override { talk_->add_up(numbers); }

  void require_same(std::uint64_t value, std::string_view what) override {
    if (!all_have(value)) fail({what, " differs between ranks; every rank must run the same job"});
  }

  std::int64_t enrol(std::weak_ptr<accumulator_total> accumulator) override {
    return is_driver() ? outcomes_.enrol(std::move(accumulator)) : -1;
  }

 private:
  bool is_driver() const noexcept { return talk_->is_on_own_thread() && task_on_this_thread() == nullptr; }

  bool all_have(std::uint64_t value) {
    talk_->meet(topic::comparing, 0, value);
    return talk_->all_said(value);
  }

  [[noreturn]] void refuse(const job_survey& survey) {
    std::vector<std::byte> leaders;
    std::string complaint;
    share(survey.bytes(), [&](std::size_t other, std::span<const std::byte> bytes) {
      if (other == 0) leaders.assign(bytes.begin(), bytes.end());
      const std::string difference = survey.difference(leaders, bytes);
      if (complaint.empty() && !difference.empty())
        complaint = message({"ranks 0 and ", other, " ", difference});
    });
    fail({complaint});
  }

  /// The tasks run beside this thread, which alone may call MPI. Returns whether an alarm stopped them.
  bool run_until_alarm(stage_run& tasks, function_ref<void()> run_own) const {
    constexpr std::chrono::milliseconds interval(20);
    bool is_halted = false;
    std::future<void> running = std::async(std::launch::async, run_own);
    while (!is_halted && running.wait_for(interval) != std::future_status::ready)
      is_halted = talk_->hears_alarm();
    if (is_halted) tasks.halt();
    running.get();
    return is_halted;
  }

  void share_entries(std::span<const std::byte> own, byte_receiver take) {
    share(own, [&](std::size_t from, std::span<const std::byte> bytes) {
      if (from != talk_->rank()) for_each_entry(bytes, take);
    });
  }

  /// Returns whether `sender` had a piece.
  bool pass_to_leader(std::size_t sender, std::string_view piece, text_receiver take) {
    talk_->meet(topic::funnel, sender, piece.size());
    if (talk_->heard_from(sender) == 0) return false;
    buffer<char> received;
    if (rank == 0) received.resize(talk_->heard_from(sender));
    talk_->transfer(
        [&](std::size_t to) { return std::as_bytes(std::span(piece)).first(to == 0 ? piece.size() : 0); },
        [&](std::size_t from) {
          return std::as_writable_bytes(received.span()).first(from == sender ? received.size() : 0);
        },
        round_bytes_);
    if (rank == 0) take({received.data(), received.size()});
    return true;
  }

  channel* talk_;
  std::size_t round_bytes_;
  task_outcomes outcomes_{*this};
};

}  // namespace stagefuse::detail
