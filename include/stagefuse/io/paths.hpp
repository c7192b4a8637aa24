#pragma once

#include <concepts>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include <stagefuse/core/range_traits.hpp>

namespace stagefuse {

/// Where a source reads: a file, a folder or a glob, or a list of them. A glob may use `*`, `?`, `[a-z]`,
/// `[!a-z]` and `{one,other}`. Folders and globs give their files in sorted order, without those whose names
/// begin with `.` or `_`.
class paths {
 public:
  template <std::convertible_to<std::filesystem::path> Path>
  paths(const Path& path) : patterns_{std::filesystem::path(path).string()} {}

  paths(std::initializer_list<std::filesystem::path> list) { append(list); }

  template <detail::any_range List>
    requires(!std::convertible_to<List, std::filesystem::path> &&
             std::convertible_to<detail::element_t<List&>, std::filesystem::path>)
  paths(List&& list) {
    append(list);
  }

  [[nodiscard]] const std::vector<std::string>& patterns() const noexcept { return patterns_; }

 private:
  template <class List>
  void append(List& list) {
    for (const auto& path : list) patterns_.push_back(std::filesystem::path(path).string());
  }

  std::vector<std::string> patterns_;
};

}  // namespace stagefuse
