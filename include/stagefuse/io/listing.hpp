#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <stagefuse/core/error.hpp>
#include <stagefuse/io/glob.hpp>
#include <stagefuse/io/input_file.hpp>
#include <stagefuse/io/paths.hpp>

namespace stagefuse::detail {

using sorted_paths = std::set<std::string>;

/// Also true for a broken link, so that reading it fails rather than skips it. A path that cannot be looked
/// at may hold data, and is an error.
STAGEFUSE_COLD inline bool is_present(const std::string& path) {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::symlink_status(path, failure);
  if (!status_known(status)) fail_to_read(path, failure);
  return exists(status);
}

/// Adds the entries of `folder` that fit `pattern`. Hidden ones fit only a pattern that begins as they do.
STAGEFUSE_COLD inline void add_entries(const std::string& folder, std::string_view pattern,
                                       sorted_paths& found) {
  std::error_code failure;
  const std::vector<std::string> names = names_in(folder.empty() ? "." : folder, failure);
  if (failure == std::errc::not_a_directory || failure == std::errc::no_such_file_or_directory) return;
  for (const std::string& name : names) {
    const bool hidden = (name.front() == '.' || name.front() == '_') && name.front() != pattern.front();
    if (!hidden && glob_matches(pattern, name)) found.insert((std::filesystem::path(folder) / name).string());
  }
  if (failure) fail_to_read(folder, failure);
}

/// Adds what `rest` matches below `folder`. A component that exists as written is never taken for a pattern.
STAGEFUSE_COLD inline void add_matches(const std::string& folder, std::filesystem::path::iterator rest,
                                       const std::filesystem::path::iterator& end, sorted_paths& found) {
  if (rest == end) {
    found.insert(folder);
    return;
  }
  const std::string component = rest++->string();
  const std::string literal = (std::filesystem::path(folder) / component).string();
  if (is_present(literal)) return add_matches(literal, rest, end, found);
  sorted_paths entries;
  if (has_wildcard(component)) add_entries(folder, component, entries);
  for (const std::string& entry : entries) add_matches(entry, rest, end, found);
}

STAGEFUSE_COLD inline sorted_paths matches_of(const std::string& pattern) {
  std::vector<std::string> spellings;
  if (is_present(pattern))
    spellings.push_back(pattern);
  else if (!pattern.empty())
    expand_braces(pattern, spellings);
  sorted_paths found;
  for (const std::string& spelling : spellings) {
    const std::filesystem::path whole(spelling);
    add_matches({}, whole.begin(), whole.end(), found);
  }
  if (found.empty()) {
    const bool is_glob = has_wildcard(pattern) || spellings.size() > 1;
    fail<io_error>(
        {"cannot read ", quote(pattern), is_glob ? ": no file matches" : ": no such file or folder"});
  }
  return found;
}

STAGEFUSE_COLD inline void add_files(const std::string& path, bool in_folder,
                                     std::vector<listed_file>& files) {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(path, failure);
  if (failure) fail_to_read(path, failure);
  if (is_directory(status)) {
    if (in_folder) {
      fail<io_error>({"cannot read ", quote(path),
                      ": it is a folder within a folder; to read one level down, end the path with /*"});
    }
    sorted_paths entries;
    add_entries(path, "*", entries);
    for (const std::string& entry : entries) add_files(entry, true, files);
    return;
  }
  if (path.ends_with(".gz") || path.ends_with(".zst")) {
    fail<io_error>(
        {"cannot read ", quote(path), ": compressed files are not supported; decompress it first"});
  }
  const auto size =
      is_regular_file(status) ? static_cast<std::int64_t>(std::filesystem::file_size(path, failure)) : 0;
  if (failure) fail_to_read(path, failure);
  files.push_back({path, size, !is_regular_file(status)});
}

/// The files of each pattern in turn. One that matches nothing is an error, even among others that do.
STAGEFUSE_COLD inline std::vector<listed_file> list_files(const paths& where) {
  std::vector<listed_file> files;
  for (const std::string& pattern : where.patterns()) {
    for (const std::string& path : matches_of(pattern)) add_files(path, false, files);
  }
  return files;
}

}  // namespace stagefuse::detail
