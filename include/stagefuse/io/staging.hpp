#pragma once

#include <bit>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/hash.hpp>
#include <stagefuse/io/save_options.hpp>
#include <stagefuse/platform/random_access_file.hpp>
#include <stagefuse/platform/rename.hpp>

namespace stagefuse::detail {

/// Makes a file or folder appear whole or not at all. It is written as `draft()`, in a hidden folder beside
/// the target, and renamed by `commit`. The hidden folder is locked while its writer lives, so that a later
/// save can tell one that a killed program left, and remove it.
class staging {
 public:
  /// Throws if the target may not be written. The draft of a folder is created; that of a file is not.
  STAGEFUSE_COLD staging(const std::filesystem::path& target, const save_options& options)
      : shown_(target.string()), options_(&options), target_(resolved(target)) {
    check_target();
    check(create_folders(target_.parent_path()));
    remove_abandoned();
    const auto now = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
    home_.create(target_.parent_path() / message({prefix(), mix(std::bit_cast<std::uint64_t>(this), now)}),
                 *this);
    if (!options.single_file) check(create_folders(draft()));
  }

  std::filesystem::path draft() const { return home_.path / "new"; }

  STAGEFUSE_COLD void commit() const {
    if (!options_->single_file) mark_success();
    if (options_->sync) sync_draft();
    const std::filesystem::file_status old = check_target();  // it may have changed while the job ran
    if (exists(old))
      replace(old);
    else
      move_in();
    if (options_->sync) sync(target_.parent_path());
  }

 private:
  /// The hidden folder, which goes with all that it holds.
  struct locked_folder {
    locked_folder() = default;
    locked_folder(const locked_folder&) = delete;
    locked_folder& operator=(const locked_folder&) = delete;
    ~locked_folder() {
      lock.reset();
      if (!path.empty()) discard(path);
    }

    void create(std::filesystem::path where, const staging& owner) {
      std::error_code failure;
      if (!create_directory(where, failure))
        owner.check(failure ? failure : make_error_code(std::errc::file_exists));
      path = std::move(where);
      lock.emplace(path / "lock", file_use::lock, failure);
      owner.check(failure);
      // Where there are no locks, nobody can take this folder for abandoned either.
      if (lock->try_lock() == std::errc::operation_would_block) owner.refuse("another save is writing it");
    }

    std::filesystem::path path;
    std::optional<random_access_file> lock;
  };

  [[noreturn]] void refuse(std::string_view reason) const {
    fail<io_error>({"cannot write ", quote(shown_), ": ", reason});
  }

  void check(std::error_code failure) const {
    if (failure) refuse(failure.message());
  }

  static std::error_code create_folders(const std::filesystem::path& path) {
    std::error_code failure;
    create_directories(path, failure);
    return failure;
  }

  /// Absolute, and with every link resolved but one that is the target itself.
  std::filesystem::path resolved(std::filesystem::path path) const {
    if (path.empty()) refuse("the path is empty");
    if (options_->single_file && !path.has_filename()) refuse("the name of a file cannot end with a slash");
    if (!path.has_filename()) path = path.parent_path();
    if (!path.has_filename() || path.filename() == "." || path.filename() == "..")
      refuse("the path must end with a name of its own");
    std::error_code failure;
    path = absolute(path, failure);
    check(failure);
    const std::filesystem::path parent = weakly_canonical(path.parent_path(), failure);
    check(failure);
    return parent / path.filename();
  }

  std::filesystem::file_status check_target() const {
    std::error_code failure;
    const std::filesystem::file_status found = symlink_status(target_, failure);
    if (!status_known(found)) check(failure);
    if (!exists(found)) return found;
    if (!options_->overwrite) refuse(already_there);
    if (is_symlink(found)) refuse("it is a link; name what it leads to, or remove it");
    if (is_directory(found)) {
      if (options_->single_file) refuse("it is a folder, and a single file never replaces one");
      if (holds_working_folder()) refuse("it is or holds the working directory");
    } else if (!is_regular_file(found)) {
      refuse("it is a pipe or device; saveToStandardOutput can write to one");
    }
    return found;
  }

  bool holds_working_folder() const {
    std::error_code ignored;
    for (auto folder = std::filesystem::current_path(ignored); folder.has_relative_path();
         folder = folder.parent_path()) {
      if (equivalent(folder, target_, ignored)) return true;
    }
    return false;
  }

  std::string prefix() const {
    constexpr std::size_t longest_name = 200;  // leaves room for the rest, within the usual 255 bytes
    return message({".", target_.filename().string().substr(0, longest_name), ".staging-"});
  }

  void remove_abandoned() const {
    std::error_code ignored;
    const std::string ours = prefix();
    for (const std::string& name : names_in(target_.parent_path().string(), ignored)) {
      if (!name.starts_with(ours)) continue;
      const std::filesystem::path folder = target_.parent_path() / name;
      if (!is_directory(symlink_status(folder, ignored))) continue;
      std::error_code failure;
      const random_access_file lock(folder / "lock", file_use::lock, failure);
      if (!failure && !lock.try_lock()) discard(folder);
    }
  }

  /// Keeps a hidden folder that holds both versions: it was stopped between two renames, and has the only
  /// copy.
  static void discard(const std::filesystem::path& folder) noexcept {
    try {
      std::error_code ignored;
      if (!exists(folder / "old", ignored) || !exists(folder / "new", ignored)) remove_all(folder, ignored);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next save removes it
    }
  }

  void mark_success() const {
    std::error_code failure;
    random_access_file marker(draft() / "_SUCCESS", file_use::create, failure);
    check(failure ? failure : marker.close());
  }

  void sync(const std::filesystem::path& path) const {
    std::error_code failure;
    const random_access_file file(path, file_use::read, failure);
    check(failure ? failure : file.sync());
  }

  void sync_draft() const {
    if (!options_->single_file) {
      std::error_code failure;
      for (const std::string& name : names_in(draft().string(), failure)) sync(draft() / name);
      check(failure);
    }
    sync(draft());
  }

  void move_in() const {
    std::error_code failure = rename_atomically(draft(), target_, renaming::never_replace);
    if (failure == std::errc::not_supported) std::filesystem::rename(draft(), target_, failure);
    if (failure == std::errc::file_exists || failure == std::errc::directory_not_empty) refuse(already_there);
    check(failure);
  }

  /// The old version ends up in the hidden folder.
  void replace(std::filesystem::file_status old) const {
    std::error_code ignored;
    // What was private stays so.
    if (is_directory(old) != options_->single_file)
      permissions(draft(), old.permissions() | std::filesystem::perms::owner_write, ignored);
    std::error_code failure = rename_atomically(draft(), target_, renaming::exchange);
    if (failure == std::errc::not_supported) {  // as on NFS
      const std::filesystem::path aside = home_.path / "old";
      const std::filesystem::path fresh = draft();
      std::filesystem::rename(target_, aside, failure);
      check(failure);
      std::filesystem::rename(fresh, target_, failure);
      if (failure) std::filesystem::rename(aside, target_, ignored);
    }
    check(failure);
  }

  static constexpr std::string_view already_there =
      "it already exists; to replace it, pass {.overwrite = true}";

  std::string shown_;
  const save_options* options_;
  std::filesystem::path target_;
  locked_folder home_;
};

}  // namespace stagefuse::detail
