#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <source_location>
#include <string>
#include <typeinfo>
#include <utility>

#include <stagefuse/core/dataset.hpp>
#include <stagefuse/core/type_signature.hpp>
#include <stagefuse/runtime/stage_run.hpp>
#include <stagefuse/shuffle/checkpoint_location.hpp>
#include <stagefuse/shuffle/kept_partition.hpp>

namespace stagefuse {

struct checkpoint_options {
  /// Reads what an earlier run of the same executable wrote here from the same input, rather than compute it.
  bool resume = false;
  /// Whatever else the records depend on, as text. We cannot see the values that functions capture or that
  /// operators are given, such as arguments from the command line. A checkpoint that was written with other
  /// parameters is not resumed.
  std::string parameters{};
};

namespace detail {

template <class T>
class checkpoint_node final : public block_node<T> {
 public:
  using record = T;

  checkpoint_node(std::shared_ptr<const block_node<T>> parent, origin where,
                  const std::filesystem::path& folder, checkpoint_options options)
      : block_node<T>({std::move(parent)}),
        where_(where),
        // Numbered as they are made, so a loop may use one folder, and a second run finds the same numbers.
        location_(folder, context_of(*this)->next_checkpoint_in(folder)),
        options_(std::move(options)) {}

  planned prepare(plan& whole, std::span<const node_ptr> parents) const override {
    const auto state = std::make_shared<contents>(current());
    layout shape;
    if (state->file) {
      shape.partitions = std::ssize(state->file->index().partitions);
    } else {
      shape = plan_first_use(whole, static_cast<const block_node<T>&>(*parents[0]), state);
    }
    shape.partitioner = state->partitioner;
    shape.operators.push_back(where_.describe(message({"read from ", location_.path().string()})));
    return {nested(std::move(shape)), state};
  }

  std::unique_ptr<block_cursor<T>> open(task& work, std::int64_t partition) const override {
    const bucket records = work.whole->state_of<contents>(*this).file->partition(partition);
    work.report.input_bytes += static_cast<std::int64_t>(records.bytes());
    return std::make_unique<decoding_cursor<T>>(work, records);
  }

  bool identify(const plan& whole, fingerprint& print) const override {
    const std::uint64_t own = whole.state_of<contents>(*this).made_from;
    if (own == 0) print.spoil();
    print.write(own);
    return true;
  }

  partition_range reads(const plan&, std::size_t, std::int64_t) const override { return {}; }

 private:
  struct contents {
    std::shared_ptr<const object_file> file;
    std::optional<placement> partitioner;
    std::uint64_t made_from = 0;
  };

  class writing_stage final : public stage {
   public:
    writing_stage(layout tasks, const checkpoint_node& owner, const block_node<T>& parent,
                  std::shared_ptr<contents> state)
        : stage(std::move(tasks)), owner_(&owner), parent_(&parent), state_(std::move(state)) {
      ends_job = true;
    }

    void run(stage_run& tasks) override {
      state_->file =
          owner_->location_.write(tasks, {type_signature<T>(), state_->made_from, {}},
                                  [&](object_file& file, task& work) { return write_partition(file, work); });
      owner_->settle(*state_);
    }

    void release() noexcept override {}

   private:
    std::vector<stored_block> write_partition(object_file& file, task& work) const {
      object_writer<T> writer(file);
      detail::for_each_block<T>(*parent_, work, work.partition(), [&](std::span<T> block) {
        for (const T& each : block) writer.write(each);
        work.report.output_records += std::ssize(block);
      });
      std::vector<stored_block> blocks = writer.finish();
      for (const stored_block& block : blocks)
        work.report.output_bytes += static_cast<std::int64_t>(block.size);
      return blocks;
    }

    const checkpoint_node* owner_;
    const block_node<T>* parent_;
    std::shared_ptr<contents> state_;
  };

  layout plan_first_use(plan& whole, const block_node<T>& parent,
                        const std::shared_ptr<contents>& state) const {
    layout input = whole.layout_of(parent);
    layout shape;
    shape.partitions = input.partitions;
    // A run that resumes would not have a sort's key ranges, and both runs must give the same result.
    if (input.partitioner && input.partitioner->is_known_in_advance()) state->partitioner = input.partitioner;

    fingerprint print;
    const std::uint64_t program = executable_fingerprint();
    if (program == 0) print.spoil();
    print.write(std::tuple{program, typeid(T).name(), where_.location.line(), options_.parameters});
    whole.identify(parent, print);
    state->made_from = print.value();

    if (options_.resume) state->file = location_.find(type_signature<T>(), state->made_from, whole.peers());
    if (state->file) {
      settle(*state);
    } else {
      input.operators.push_back(where_.describe(message({"written to ", location_.path().string()})));
      shape.inputs.push_back(&whole.add_stage<writing_stage>(std::move(input), *this, parent, state));
    }
    return shape;
  }

  contents current() const {
    const std::lock_guard lock(mutex_);
    return contents_;
  }

  /// From now on the file is the dataset, and the lineage is let go.
  void settle(const contents& written) const {
    const std::lock_guard lock(mutex_);
    contents_ = written;
    this->take_parents();
  }

  origin where_;
  checkpoint_location location_;
  checkpoint_options options_;
  mutable std::mutex mutex_;
  mutable contents contents_;
};

}  // namespace detail

/// Narrow. A `dataset` that the first action writes to a file in `folder`, in a job of its own, and that is
/// read from there afterwards. It keeps the order, and any partitioner but a sort's. The file stays when the
/// program ends.
inline auto checkpoint(std::filesystem::path folder, checkpoint_options settings = {},
                       std::source_location where = std::source_location::current()) {
  return detail::step{[folder = std::move(folder), settings = std::move(settings), where]<class P>(P input) {
    using T = detail::record_t<P>;
    STAGEFUSE_NEEDS("checkpoint", ownable<detail::reference_t<P>>)
    STAGEFUSE_REQUIRE(
        "checkpoint",
        "the record has a part that cannot be written to a file; specialise stagefuse::serializer for it",
        detail::storable<T>)
    return dataset<T>(detail::make_block_node<detail::checkpoint_node<T>>(
        detail::erase(std::move(input)), detail::origin{"checkpoint", where}, folder, settings));
  }};
}

}  // namespace stagefuse
