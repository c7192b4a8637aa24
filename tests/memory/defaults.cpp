#include "memory/spill_checks.hpp"

#include <sys/vfs.h>

#include <string>
#include <utility>
#include <vector>

using namespace test;

namespace {

constexpr number no_limit = sf::detail::machine_limits::none;

/// The cores and bytes allowed to a process in `groups`, given these files under /sys/fs/cgroup.
entry limits_of(const std::string& groups, const std::vector<std::pair<std::string, std::string>>& files) {
  const scratch_folder root;
  root.write("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) root.write("sys/fs/cgroup/" + name, text + "\n");
  const sf::detail::machine_limits limits = sf::detail::control_group_limits(root.path());
  return {limits.cores, limits.memory_bytes};
}

sf::options settings_with(const char* variable, const std::string& value, sf::options given = {}) {
  const scoped_variable set(variable, value);
  return sf::context(std::move(given)).settings();
}

}  // namespace

TEST_CASE("a control group of version 2 limits cores and memory") {
  CHECK(limits_of("0::/\n", {{"cpu.max", "200000 100000"}, {"memory.max", "536870912"}}) ==
        entry{2, 512 * mib});
  CHECK(limits_of("0::/\n", {{"cpu.max", "max 100000"}, {"memory.max", "max"}}) == entry{no_limit, no_limit});
  CHECK(limits_of("0::/\n", {{"memory.max", "900"}, {"memory.high", "800"}}) == entry{no_limit, 800});
}

TEST_CASE("a control group of version 1 limits cores and memory") {
  const std::string groups = "5:pids:/other\n4:memory:/job\n3:cpu,cpuacct:/job\n0::/\n";
  CHECK(limits_of(groups, {{"cpu,cpuacct/job/cpu.cfs_quota_us", "200000"},
                           {"cpu,cpuacct/job/cpu.cfs_period_us", "100000"},
                           {"memory/job/memory.limit_in_bytes", "536870912"}}) == entry{2, 512 * mib});
  CHECK(limits_of(groups, {{"cpu,cpuacct/job/cpu.cfs_quota_us", "-1"},
                           {"cpu,cpuacct/job/cpu.cfs_period_us", "100000"}}) == entry{no_limit, no_limit});
  // A container sees the host's path to its group, but has that group mounted as the root.
  CHECK(limits_of(groups, {{"memory/memory.limit_in_bytes", "700"}}) == entry{no_limit, 700});
}

TEST_CASE("the tightest of nested control groups rules, and a sibling does not") {
  CHECK(limits_of("0::/a/b:c/d\n", {{"a/memory.max", "500"},
                                    {"a/cpu.max", "800000 100000"},
                                    {"a/b:c/memory.max", "max"},
                                    {"a/b:c/cpu.max", "150000 50000"},
                                    {"a/b:c/d/memory.max", "600"},
                                    {"a/sibling/memory.max", "1"}}) == entry{3, 500});
}

TEST_CASE("a part of a core counts as a whole one") {
  CHECK(limits_of("0::/\n", {{"cpu.max", "1000 100000"}}).first == 1);
  CHECK(limits_of("0::/\n", {{"cpu.max", "250000 100000"}}).first == 3);
}

TEST_CASE("control group files that are missing or make no sense set no limit") {
  CHECK(limits_of("", {}) == entry{no_limit, no_limit});
  CHECK(limits_of("nonsense\n\n:\n0::\n", {{"cpu.max", "5 0"}, {"memory.max", ""}}) ==
        entry{no_limit, no_limit});
}

TEST_CASE("the defaults follow the machine, and leave memory for the rest of the program") {
  const scoped_variable no_threads("STAGEFUSE_THREADS", "");
  const scoped_variable no_memory("STAGEFUSE_MEMORY", "");
  const sf::options settings = sf::detail::with_defaults({}, {.cores = 3, .memory_bytes = 512 * mib});
  CHECK(settings.threads == 3);
  CHECK(settings.parallelism == 6);
  CHECK(settings.memory_limit == 256 * mib);
}

TEST_CASE("STAGEFUSE_THREADS sets the default for threads, but not for partitions") {
  CHECK(settings_with("STAGEFUSE_THREADS", "37").threads == 37);
  CHECK(settings_with("STAGEFUSE_THREADS", "37").parallelism ==
        settings_with("STAGEFUSE_THREADS", "").parallelism);
  CHECK(settings_with("STAGEFUSE_THREADS", "37", {.threads = 3}).threads == 3);
  for (const std::string bad : {"0", "-2", "two", "2K", "2b", "2 ", " 2", "1.5", "99999999999999999999"})
    CHECK_FAILS(sf::error, "STAGEFUSE_THREADS is \"" + bad + '"', settings_with("STAGEFUSE_THREADS", bad));
}

TEST_CASE("STAGEFUSE_MEMORY sets the default limit, in bytes or with a unit") {
  for (const std::string size : {"1073741824", "1048576K", "1024M", "1024mb", "1G", "1GiB"})
    CHECK(settings_with("STAGEFUSE_MEMORY", size).memory_limit == 1024 * mib);
  CHECK(settings_with("STAGEFUSE_MEMORY", "2T").memory_limit == 2 * mib * mib);
  CHECK(settings_with("STAGEFUSE_MEMORY", "1G", {.memory_limit = 8 * mib}).memory_limit == 8 * mib);
  for (const std::string bad :
       {"0", "-1G", "M", "lots", "1.5G", "512 M", "512X", "512MM", "512i", "9999999T"})
    CHECK_FAILS(sf::error, "STAGEFUSE_MEMORY is \"" + bad + '"', settings_with("STAGEFUSE_MEMORY", bad));
  CHECK_FAILS(sf::memory_error, "at least", settings_with("STAGEFUSE_MEMORY", "512"));
}

TEST_CASE("STAGEFUSE_TEMP_DIR sets the default folder, which must exist") {
  const scratch_folder folder;
  CHECK(settings_with("STAGEFUSE_TEMP_DIR", folder.path()).temp_dir == folder.path());
  CHECK(settings_with("STAGEFUSE_TEMP_DIR", folder.path(), {.temp_dir = "given"}).temp_dir == "given");
  for (const std::string& bad : {folder.path("missing"), folder.write("file", "")})
    CHECK_FAILS(sf::io_error, "STAGEFUSE_TEMP_DIR is \"" + bad + '"',
                settings_with("STAGEFUSE_TEMP_DIR", bad));
}

TEST_CASE("the default folder is the system's, unless that is held in memory") {
  const scoped_variable unset("STAGEFUSE_TEMP_DIR", "");
  for (const std::string folder : {"/dev/shm", "/usr"}) {
    constexpr long tmpfs = 0x01021994;
    struct statfs system{};
    const bool on_disk = ::statfs(folder.c_str(), &system) == 0 && system.f_type != tmpfs;
    CHECK(settings_with("TMPDIR", folder).temp_dir == (on_disk ? folder : "/var/tmp"));
  }
}
