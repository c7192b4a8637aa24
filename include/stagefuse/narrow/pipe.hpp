#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/platform/process.hpp>
#include <stagefuse/text/format.hpp>
#include <stagefuse/text/lines.hpp>

namespace stagefuse {
namespace detail {

/// One run of a program: what is yet to be sent to it, and what it has said.
class conversation {
 public:
  explicit conversation(const std::vector<std::string>& arguments) noexcept : arguments_(&arguments) {}

  bool wants_input() const noexcept { return input_open_ && unsent_.empty(); }
  std::string& unsent() noexcept { return unsent_; }
  void end_input() noexcept { input_open_ = false; }
  bool has_ended() const noexcept { return has_ended_; }

  /// Sends and receives what can be without blocking for long. Returns whole lines, valid until the next
  /// call.
  std::string_view exchange() {
    received_.erase(0, handed_out_);
    const std::size_t searched = received_.empty() ? 0 : received_.size() - 1;
    try {
      transfer();
    } catch (const std::system_error& failure) {
      fail<io_error>({"pipe: cannot run ", quote(arguments_->front()), ": ", failure.code().message()});
    }
    std::string_view fresh = std::string_view(received_).substr(searched);
    if (fresh.ends_with('\r')) fresh.remove_suffix(1);  // an LF may follow
    const std::size_t last_ending = fresh.find_last_of("\r\n");
    handed_out_ = has_ended_                              ? received_.size()
                  : last_ending == std::string_view::npos ? 0
                                                          : searched + last_ending + 1;
    return std::string_view(received_).substr(0, handed_out_);
  }

 private:
  void transfer() {
    constexpr std::size_t read_bytes = std::size_t{64} << 10;
    if (!child_) child_.emplace(*arguments_);
    if (!unsent_.empty()) sent_ += child_->write_some(std::string_view(unsent_).substr(sent_));
    if (sent_ == unsent_.size()) {
      unsent_.clear();
      sent_ = 0;
      if (!input_open_) child_->close_input();
    }
    if (!wants_input()) child_->wait(!unsent_.empty());
    const std::size_t kept = received_.size();
    received_.resize(kept + read_bytes);
    received_.resize(kept + child_->read_some(received_.data() + kept, read_bytes));
    const std::optional<int> code = child_->exit_code();
    if (code.value_or(0) != 0) fail({"pipe: ", quote(arguments_->front()), " failed with exit code ", *code});
    has_ended_ = code.has_value();
  }

  const std::vector<std::string>* arguments_;
  std::optional<child_process> child_;
  std::string unsent_;
  std::size_t sent_ = 0;
  std::string received_;
  std::size_t handed_out_ = 0;
  bool input_open_ = true;
  bool has_ended_ = false;
};

template <class P>
class pipe_source final : public node {
 public:
  using node_type = pipe_source;
  using reference = std::string_view&&;
  static constexpr int stages = stage_count<P>;

  pipe_source(P input, std::vector<std::string> arguments)
      : node({input.source()}), input_(std::move(input)), arguments_(std::move(arguments)) {}

  planned prepare(plan& whole, std::span<const node_ptr>) const override {
    layout shape = input_.layout_in(whole);
    shape.add_rekeying_operator("pipe");
    std::string& command = shape.operators.back().detail;
    for (const std::string& word : arguments_) (command += command.empty() ? "" : " ") += word;
    return {std::move(shape)};
  }

  class cursor {
   public:
    cursor(const pipe_source& source, task& work, std::int64_t partition)
        : records_(source.input_, work, partition), program_(source.arguments_) {}

    template <class Sink>
    progress next(Sink& sink) {
      if (program_.wants_input()) {
        const progress state = records_.next([&](const auto& record) {
          detail::append_text(program_.unsent(), record);
          program_.unsent() += '\n';
        });
        if (state != progress::more) program_.end_input();
      }
      line_cutter cutter(program_.exchange());
      for (std::string_view line; cutter.next(line);) {
        if (!sink(std::string_view(line))) return progress::stopped;
      }
      return program_.has_ended() ? progress::finished : progress::more;
    }

   private:
    cursor_t<P> records_;
    conversation program_;
  };

 private:
  P input_;
  std::vector<std::string> arguments_;
};

}  // namespace detail

/// Narrow. Runs a program once for each partition, with no shell: `pipe({"sort", "-u"})`. Records, which are
/// text or numbers, go to it one to a line, and its lines come back as `string_view`. Any exit code but 0 is
/// an error.
inline auto pipe(std::vector<std::string> arguments) {
  if (arguments.empty()) detail::fail({"pipe: the argument list is empty; it must begin with a program"});
  return detail::step{[arguments = std::move(arguments)]<class P>(P input) {
    STAGEFUSE_REQUIRE("pipe", "can send only text and numbers; first map each record to a std::string",
                      detail::printable<detail::record_t<P>>)
    return detail::make_pipeline<detail::pipe_source<P>>(std::move(input), arguments);
  }};
}

}  // namespace stagefuse
