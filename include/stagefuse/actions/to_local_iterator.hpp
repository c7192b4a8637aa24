#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/core/stream.hpp>
#include <stagefuse/runtime/action.hpp>

namespace stagefuse {
namespace detail {

/// Runs the result stage on the reader's own thread, a block for each pull and a job for each partition.
template <class P>
class local_buffer final : public stream_buffer<record_t<P>> {
 public:
  explicit local_buffer(P input) : input_(std::move(input)), action_("toLocalIterator", input_) {
    action_.expect_posts<record_t<P>>();
  }
  local_buffer(const local_buffer&) = delete;
  local_buffer& operator=(const local_buffer&) = delete;

  ~local_buffer() override {
    try {
      if (job_) end_partition();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the reader has left, and only the job's report is lost
    }
  }

 private:
  bool refill(record_block<record_t<P>>& block) override {
    // A reader that carries on after an exception must not take the rest for the whole.
    if (failure_) std::rethrow_exception(failure_);
    if (partition_ == action_.shape().partitions) return false;
    try {
      in_step(action_.peers(), [&] {
        if (!compute(block)) end_partition();
      });
    } catch (...) {
      failure_ = std::current_exception();
      records_.reset();
      if (job_) job_->finish_failed();
      job_.reset();
      throw;
    }
    return true;
  }

  /// In a cluster, the partition's home rank computes the block, and sends it to the others. Returns whether
  /// the partition may have more.
  bool compute(record_block<record_t<P>>& block) {
    using T = record_t<P>;
    if (!job_)
      tasks_ = action_.begin(job_.emplace(action_.context(), action_.job_name()),
                             [&] { return partition_range{partition_, partition_ + 1}; });
    bool more = true;
    tasks_->resume([&](task& work) {
      if (!tasks_->is_own(work)) return;
      if (!records_) records_.emplace(input_, work, partition_);
      more = records_->refill(block);
      work.report.output_records += std::ssize(block);
      detail::post(work, more);
      detail::post_each<T>(work, block.span());
    });
    tasks_->share_posts([&](std::size_t, std::span<const std::byte> bytes) {
      more = load<bool>(bytes.data());
      detail::decode_each<T>(bytes.subspan(sizeof more),
                             [&](T&& record) { block.emplace_back(std::move(record)); });
    });
    tasks_->conclude();
    if (!more) action_.synchronise_nodes();
    return more;
  }

  void end_partition() {
    records_.reset();
    job_->finish();
    job_.reset();
    ++partition_;
  }

  P input_;
  action action_;
  std::int64_t partition_ = 0;
  std::optional<job> job_;
  stage_run* tasks_ = nullptr;
  std::optional<partition_buffer<P>> records_;
  std::exception_ptr failure_;
};

struct make_to_local_iterator {
  auto operator()() const {
    return step{[]<class P>(P input) {
      STAGEFUSE_NEEDS("toLocalIterator", ownable<reference_t<P>>)
      return stream_of<P>(std::make_shared<local_buffer<P>>(std::move(input)));
    }};
  }
};

}  // namespace detail

/// Action. The records as a `stream`, in order, computed a block at a time as they are read. Shuffles run in
/// parallel at the first read; the last stage runs on the reading thread.
inline constexpr detail::bare<detail::make_to_local_iterator> toLocalIterator;

}  // namespace stagefuse
