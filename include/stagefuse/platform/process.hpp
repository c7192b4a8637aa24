#pragma once

#include <array>
#include <csignal>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <stagefuse/platform/file.hpp>

#if STAGEFUSE_POSIX
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#ifndef __GLIBC__
extern "C" char** environ;
#endif
#endif

namespace stagefuse::detail {

#if STAGEFUSE_POSIX

/// A program that we feed and listen to from one thread. No call blocks for long, and failures are thrown as
/// std::system_error. If it is still running at the end, it is killed.
class child_process {
 public:
  explicit child_process(std::vector<std::string> arguments) {
    std::vector<char*> argv;
    argv.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) argv.push_back(argument.data());
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, input_.ends[0], STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, output_.ends[1], STDOUT_FILENO);
    const int failure = ::posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw std::system_error(failure, std::generic_category());
    // We keep the reading end of its input, so a program that stops reading cannot kill us with SIGPIPE.
    output_.close(1);
    ::fcntl(input_.ends[1], F_SETFL, O_NONBLOCK);
    ::fcntl(output_.ends[0], F_SETFL, O_NONBLOCK);
  }
  child_process(const child_process&) = delete;
  child_process& operator=(const child_process&) = delete;
  ~child_process() {
    if (status_) return;
    ::kill(id_, SIGKILL);
    uninterrupted([&] { return ::waitpid(id_, nullptr, 0); });
  }

  /// Waits briefly until there may be something to read or, if `has_input`, room to write.
  void wait(bool has_input) const noexcept {
    std::array<pollfd, 2> events{
        {{output_.ends[0], POLLIN, 0}, {has_input ? input_.ends[1] : -1, POLLOUT, 0}}};
    ::poll(events.data(), events.size(), output_open() ? 20 : 1);
  }

  std::size_t write_some(std::string_view text) const {
    return transferred(::write(input_.ends[1], text.data(), text.size()));
  }
  void close_input() noexcept { input_.close(1); }

  std::size_t read_some(char* into, std::size_t size) {
    if (!output_open()) return 0;
    const auto got = ::read(output_.ends[0], into, size);
    if (got == 0) output_.close(0);
    return transferred(got);
  }

  /// Once it has ended and all of its output is read: its exit code, or 128 plus the signal that killed it.
  std::optional<int> exit_code() {
    if (output_open() || status_) return status_;
    int status = 0;
    const pid_t ended = uninterrupted([&] { return ::waitpid(id_, &status, WNOHANG); });
    if (ended != 0) status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    if (ended < 0) throw std::system_error(last_system_error());
    return status_;
  }

 private:
  struct channel {
    channel() {
#ifdef __APPLE__
      if (::pipe(ends.data()) != 0) throw std::system_error(last_system_error());
      for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
#else
      if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(last_system_error());
#endif
    }
    channel(const channel&) = delete;
    channel& operator=(const channel&) = delete;
    ~channel() {
      close(0);
      close(1);
    }

    void close(std::size_t end) noexcept {
      if (ends[end] >= 0) ::close(std::exchange(ends[end], -1));
    }

    std::array<int, 2> ends{-1, -1};
  };

  bool output_open() const noexcept { return output_.ends[0] >= 0; }

  static std::size_t transferred(ssize_t result) {
    if (result < 0 && errno != EAGAIN && errno != EINTR) throw std::system_error(last_system_error());
    return result < 0 ? 0 : static_cast<std::size_t>(result);
  }

  channel input_;
  channel output_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

#else

/// Standard C++ cannot start a program without a shell, so here none starts.
class child_process {
 public:
  explicit child_process(const std::vector<std::string>&) {
    throw std::system_error(make_error_code(std::errc::not_supported));
  }

  static void wait(bool) noexcept {}
  static std::size_t write_some(std::string_view) noexcept { return 0; }
  static void close_input() noexcept {}
  static std::size_t read_some(char*, std::size_t) noexcept { return 0; }
  static std::optional<int> exit_code() noexcept { return 1; }
};

#endif

}  // namespace stagefuse::detail
