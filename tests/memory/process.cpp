#include "memory/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scratch_folder.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace test {

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  if (!std::filesystem::exists(folder)) return names;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    names.push_back(entry.path().filename().string());
  std::sort(names.begin(), names.end());
  return names;
}

std::string contents_of(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::vector<std::string> open_files_in(const std::string& folder) {
  const std::string prefix = std::filesystem::canonical(folder).string() + "/";
  std::vector<std::string> found;
  for (const auto& descriptor : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code closed_meanwhile;
    if (read_symlink(descriptor.path(), closed_meanwhile).string().starts_with(prefix))
      found.push_back(descriptor.path().string());
  }
  return found;
}

std::int64_t peak_resident_bytes() {
  const std::string status = contents_of("/proc/self/status");
  const std::string label = "VmHWM:";
  return std::stoll(status.substr(status.find(label)).substr(label.size())) * 1024;
}

void forget_peak_resident_bytes() { std::ofstream("/proc/self/clear_refs") << "5"; }

descriptor_limit::descriptor_limit(rlim_t most) {
  ::getrlimit(RLIMIT_NOFILE, &before_);
  const rlimit lowered{most, before_.rlim_max};
  if (::setrlimit(RLIMIT_NOFILE, &lowered) != 0) throw std::runtime_error("cannot limit open files");
}

descriptor_limit::~descriptor_limit() { ::setrlimit(RLIMIT_NOFILE, &before_); }

scoped_variable::scoped_variable(const char* name, const std::string& value) : name_(name) {
  if (const char* const present = std::getenv(name)) before_ = present;
  ::setenv(name, value.c_str(), 1);
}

scoped_variable::~scoped_variable() {
  if (before_)
    ::setenv(name_, before_->c_str(), 1);
  else
    ::unsetenv(name_);
}

std::string output_of_program(std::vector<std::string> arguments) {
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
  const scratch_folder folder;
  const std::string output = folder.write("output", "");

  posix_spawn_file_actions_t redirection;
  ::posix_spawn_file_actions_init(&redirection);
  ::posix_spawn_file_actions_addopen(&redirection, STDOUT_FILENO, output.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  const int failure = ::posix_spawn(&child, words[0], &redirection, nullptr, words.data(), environ);
  ::posix_spawn_file_actions_destroy(&redirection);

  int status = 0;
  if (failure != 0 || ::waitpid(child, &status, 0) != child)
    throw std::runtime_error("cannot run " + arguments[0]);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) return contents_of(output) + "killed";
  if (status != 0) throw std::runtime_error(arguments[0] + " failed");
  return contents_of(output);
}

}  // namespace test
