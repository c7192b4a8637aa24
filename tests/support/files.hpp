#pragma once

#include <stagefuse/io/compression.hpp>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace test {

inline std::string bytes_in(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

using folder_contents = std::map<std::string, std::string>;

/// Each file at any depth, hidden ones too, with its bytes; and each empty folder, with a slash after its
/// name.
inline folder_contents files_under(const std::filesystem::path& folder) {
  folder_contents found;
  for (const auto& item : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string name = item.path().lexically_relative(folder).generic_string();
    if (item.is_regular_file())
      found[name] = bytes_in(item);
    else if (item.is_directory() && is_empty(item.path()))
      found[name + "/"];
  }
  return found;
}

/// No compression, and each that this build has.
inline std::vector<stagefuse::compression> compressions() {
  return {
      stagefuse::compression::none,
#ifdef STAGEFUSE_WITH_ZLIB
      stagefuse::compression::gzip,
#endif
#ifdef STAGEFUSE_WITH_ZSTD
      stagefuse::compression::zstd,
#endif
  };
}

}  // namespace test
