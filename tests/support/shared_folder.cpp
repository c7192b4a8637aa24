#include "support/shared_folder.hpp"

#include <filesystem>
#include <iostream>

namespace test {
namespace {
bool skipped = false;
}

std::string shared_path(std::string_view relative) {
  return (std::filesystem::path{STAGEFUSE_SHARED_DIR} / relative).string();
}

bool skip_for_lack_of_shared_folder() {
  if (std::filesystem::is_directory(STAGEFUSE_SHARED_DIR)) return false;
  std::cout << "SKIPPED: this test needs the folder " STAGEFUSE_SHARED_DIR "\n";
  skipped = true;
  return true;
}

bool any_skipped() { return skipped; }

}  // namespace test
