#pragma once

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stagefuse/core/error.hpp>
#include <stagefuse/io/glob.hpp>
#include <stagefuse/io/input_file.hpp>
#include <stagefuse/io/paths.hpp>
#include <stagefuse/runtime/executor.hpp>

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

inline std::string path_in(const std::string& folder, const std::string& name) {
  return folder.empty() || folder.ends_with('/') || name.starts_with('/') ? folder + name
                                                                          : folder + '/' + name;
}

/// The entries of `folder` that fit `pattern`, sorted. Hidden ones fit only a pattern that begins as they do.
STAGEFUSE_NOINLINE inline std::vector<std::string> entries_of(const std::string& folder,
                                                              std::string_view pattern) {
  std::error_code failure;
  std::vector<std::string> names = names_in(folder.empty() ? "." : folder, failure);
  if (failure == std::errc::not_a_directory || failure == std::errc::no_such_file_or_directory) return {};
  if (failure) fail_to_read(folder, failure);
  std::erase_if(names, [&](const std::string& name) {
    const bool hidden = (name.front() == '.' || name.front() == '_') && name.front() != pattern.front();
    return hidden || (pattern != "*" && !glob_matches(pattern, name));
  });
  std::sort(names.begin(), names.end());
  for (std::string& name : names) name = path_in(folder, name);
  return names;
}

/// Adds what `rest` matches below `folder`. A component that exists as written is never taken for a pattern.
STAGEFUSE_COLD inline void add_matches(const std::string& folder, std::filesystem::path::iterator rest,
                                       const std::filesystem::path::iterator& end, sorted_paths& found) {
  if (rest == end) {
    found.insert(found.end(), folder);
    return;
  }
  const std::string component = rest++->string();
  const std::string literal = path_in(folder, component);
  if (is_present(literal)) return add_matches(literal, rest, end, found);
  if (!has_wildcard(component)) return;
  for (const std::string& entry : entries_of(folder, component)) add_matches(entry, rest, end, found);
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

struct examined_path {
  file_status status;
  std::error_code failure;
};

/// With thousands of small files, asking about each is a large part of a job, and so is shared out.
STAGEFUSE_NOINLINE inline std::vector<examined_path> examine(std::span<const std::string> names,
                                                             executor& threads) {
  constexpr std::size_t batch = 64;
  std::vector<examined_path> found(names.size());
  const auto examine_batch = [&](std::size_t number, int) {
    for (std::size_t i = number * batch; i < std::min(names.size(), (number + 1) * batch); ++i)
      found[i].status = status_of(names[i], found[i].failure);
  };
  if (names.size() <= batch)
    examine_batch(0, 0);
  else
    threads.run((names.size() + batch - 1) / batch, examine_batch);
  return found;
}

STAGEFUSE_NOINLINE inline void add_files(std::vector<std::string> names, bool in_folder, executor& threads,
                                         std::vector<listed_file>& files) {
  const std::vector<examined_path> examined = examine(names, threads);
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string& path = names[i];
    const auto& [status, failure] = examined[i];
    if (failure) fail_to_read(path, failure);
    if (status.kind != file_kind::folder) {
      const compression packing = compression_by_name(path, "cannot read ");
      files.push_back({.path = std::move(path),
                       .size = status.size,
                       .is_stream = status.kind == file_kind::stream,
                       .packing = packing});
    } else if (in_folder) {
      fail<io_error>({"cannot read ", quote(path),
                      ": it is a folder within a folder; to read one level down, end the path with /*"});
    } else {
      add_files(entries_of(path, "*"), true, threads, files);
    }
  }
}

/// The files of each pattern in turn. One that matches nothing is an error, even among others that do.
/// `encoding`, if given, is that of their text, as iconv names it.
STAGEFUSE_COLD inline std::vector<listed_file> list_files(const paths& where, std::string_view encoding,
                                                          executor& threads) {
  std::vector<listed_file> files;
  for (const std::string& pattern : where.patterns()) {
    const sorted_paths matches = matches_of(pattern);
    add_files({matches.begin(), matches.end()}, false, threads, files);
  }
  for (listed_file& file : files) file.encoding = encoding;
  return files;
}

}  // namespace stagefuse::detail
