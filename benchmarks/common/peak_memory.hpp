#pragma once

#include <malloc.h>

#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>

namespace bench {

/// How far the process's resident memory has risen, at most, since this was made. Only the newest is valid.
class peak_memory {
 public:
  peak_memory() {
    ::malloc_trim(0);  // or the job could use what loading has freed, unseen
    if (!(std::ofstream{"/proc/self/clear_refs"} << "5" << std::flush))
      throw std::runtime_error{"cannot reset the peak of resident memory"};
    resident_ = status_bytes("VmRSS:");
  }

  std::int64_t bytes() const { return status_bytes("VmHWM:") - resident_; }

 private:
  static std::int64_t status_bytes(const std::string& field) {
    std::ifstream status{"/proc/self/status"};
    for (std::string line; std::getline(status, line);) {
      if (line.starts_with(field)) return 1024 * std::stoll(line.substr(field.size()));
    }
    throw std::runtime_error{"/proc/self/status has no " + field};
  }

  std::int64_t resident_ = 0;
};

}  // namespace bench
