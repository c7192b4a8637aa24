#pragma once

#include "support/ranks.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

namespace test {

/// A fresh folder, removed with all that it holds. Ranks share it.
class scratch_folder {
 public:
  scratch_folder() {
    std::int64_t tag = 0;
    on_one_rank([&] {
      do {
        tag = std::random_device{}();
      } while (!std::filesystem::create_directory(path_for(tag)));
    });
    root_ = path_for(over_all_ranks(tag));
  }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    on_one_rank([&] { std::filesystem::remove_all(root_, ignored); });
  }

  std::string path() const { return root_.string(); }
  std::string path(std::string_view name) const { return (root_ / name).string(); }

  /// Creates or replaces a file, and the folders above it. Returns its path.
  std::string write(std::string_view name, std::string_view bytes) const {
    on_one_rank([&] {
      std::filesystem::create_directories((root_ / name).parent_path());
      std::ofstream file(root_ / name, std::ios::binary);
      file.exceptions(std::ios::failbit | std::ios::badbit);
      file << bytes << std::flush;
    });
    return path(name);
  }

 private:
  static std::filesystem::path path_for(std::int64_t tag) {
    return std::filesystem::temp_directory_path() / ("stagefuse-test-" + std::to_string(tag));
  }

  std::filesystem::path root_;
};

}  // namespace test
