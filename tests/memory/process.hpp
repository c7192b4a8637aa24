#pragma once

// This process's resources, as Linux reports them, and child processes.

#include <sys/resource.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace test {

/// The names in a folder, sorted; none if it does not exist.
std::vector<std::string> names_in(const std::string& folder);

std::string contents_of(const std::string& path);

/// A path that leads to each file in `folder` that this process has open, even if the file has no name.
std::vector<std::string> open_files_in(const std::string& folder);

std::int64_t peak_resident_bytes();
void forget_peak_resident_bytes();

/// Limits the number of open files while it lives.
class descriptor_limit {
 public:
  explicit descriptor_limit(rlim_t most);
  descriptor_limit(const descriptor_limit&) = delete;
  descriptor_limit& operator=(const descriptor_limit&) = delete;
  ~descriptor_limit();

 private:
  rlimit before_{};
};

/// Sets an environment variable while it lives.
class scoped_variable {
 public:
  scoped_variable(const char* name, const std::string& value);
  scoped_variable(const scoped_variable&) = delete;
  scoped_variable& operator=(const scoped_variable&) = delete;
  ~scoped_variable();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// Runs a program to its end, and returns what it printed, followed by "killed" if SIGKILL ended it.
std::string output_of_program(std::vector<std::string> arguments);

}  // namespace test
