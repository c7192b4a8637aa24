#pragma once

#include <concepts>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>

#include <stagefuse/core/task.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/runtime/stage_run.hpp>
#include <stagefuse/text/format.hpp>

namespace stagefuse {

/// A total that tasks add to, starting from `T{}`. Capture it by value: copies share the total. Each task
/// adds up its own share, and the shares join the total after the stage, in partition order, so floats repeat
/// bit for bit. A task that fails adds nothing, and a pipeline that is computed twice adds twice. In a
/// cluster, every rank makes the same accumulators in the same order, and sees the same totals.
template <class T>
  requires std::default_initializable<T> && requires(T& total, const T& amount) { total += amount; }
class accumulator {
 public:
  explicit accumulator(const context& ctx = default_context())
      : state_(std::make_shared<state>(ctx.state())) {
    detail::cluster* const peers = ctx.state()->peers.get();
    if (peers == nullptr) return;
    if constexpr (!detail::sendable<T>) detail::fail_unsendable("accumulator", "its type");
    state_->known_to = peers;
    state_->number = peers->enrol(state_);
  }

  /// With a name, its total appears in the report of each stage that adds to it.
  accumulator(const context& ctx, std::string name)
    requires detail::printable<T>
      : accumulator(ctx) {
    state_->name = std::move(name);
  }

  STAGEFUSE_INLINE void add(const T& amount) const {
    // A task that already has a share is the right one, whichever shared library's thread_local names it.
    T* const known = share_in(detail::task_on_this_thread(), *state_);
    if (known != nullptr) [[likely]]
      *known += amount;
    else
      add_to(state_, amount);
  }

  /// The total of the stages that have ended.
  [[nodiscard]] T value() const {
    const std::lock_guard lock(state_->mutex);
    return state_->total;
  }

 private:
  struct share;

  struct state final : detail::accumulator_total, std::enable_shared_from_this<state> {
    explicit state(detail::context_ptr owner) noexcept : context(std::move(owner)) {}

    void list_in([[maybe_unused]] stage_report& report) const override {
      if constexpr (detail::printable<T>) {
        if (name.empty()) return;
        for (const accumulator_report& listed : report.accumulators) {
          if (listed.name == name) return;
        }
        const std::lock_guard lock(mutex);
        report.accumulators.push_back({name, {}});
        detail::append_text(report.accumulators.back().total, total);
      }
    }

    void write_share([[maybe_unused]] const detail::tally& added,
                     [[maybe_unused]] detail::buffer<std::byte>& bytes) const override {
      if constexpr (detail::sendable<T>)
        detail::append_encoded(bytes, static_cast<const share&>(added).amount);
    }

    void read_share(std::span<const std::byte> bytes, detail::task& work) override {
      detail::decode_each<T>(bytes, [&](auto amount) {
        work.tallies.push_back(std::make_unique<share>(this->shared_from_this(), std::move(amount)));
      });
    }

    detail::context_ptr context;
    std::string name;
    mutable std::mutex mutex;
    T total{};
  };

  struct share final : detail::tally {
    explicit share(std::shared_ptr<state> owner) noexcept
        : tally(owner->identity()), target(std::move(owner)) {}
    share(std::shared_ptr<state> owner, T added)
        : tally(owner->identity()), target(std::move(owner)), amount(std::move(added)) {}

    // If this job ran inside a task of another, the share passes to that task.
    void commit() override { add_to(target, amount); }

    std::shared_ptr<state> target;
    T amount{};
  };

  STAGEFUSE_NOINLINE static void add_to(const std::shared_ptr<state>& target, const T& amount) {
    if (detail::task* work = target->context->current_task()) {
      if (share_in(work, *target) == nullptr) work->tallies.push_back(std::make_unique<share>(target));
      *share_in(work, *target) += amount;
    } else {
      const std::lock_guard lock(target->mutex);
      target->total += amount;
    }
  }

  STAGEFUSE_INLINE static T* share_in(const detail::task* work, const state& target) noexcept {
    if (work == nullptr) return nullptr;
    for (const auto& each : work->tallies) {
      if (each->accumulator == target.identity()) [[likely]]
        return &static_cast<share&>(*each).amount;
    }
    return nullptr;
  }

  std::shared_ptr<state> state_;
};

}  // namespace stagefuse
