#include "spark/programs.hpp"

namespace spark {
namespace {

using namespace stagefuse;

void yield_lines(trial& t, std::string_view path) { t.yield(textFile(t.ctx, t.path(path), 1) | collect); }

void yield_partitions(trial& t, std::string_view path, std::int64_t min_partitions) {
  t.yield(textFile(t.ctx, t.path(path), min_partitions) | glom | collect);
}

void yield_by_name(trial& t, const dataset<std::pair<std::string, std::string>>& files) {
  const auto named = [](const std::filesystem::path& file, std::string_view text) {
    return std::pair{file.filename().string(), text};
  };
  t.yield(files | map(named) | collect);
}

void save_strings(trial& t) { t.strings() | saveAsTextFile(t.path("out")); }

}  // namespace

std::vector<program> file_programs() {
  return {
      {"textFile-line-endings", [](trial& t) { yield_lines(t, "f"); }},
      {"textFile-no-final-newline", [](trial& t) { yield_lines(t, "f"); }},
      {"textFile-blank-lines", [](trial& t) { yield_lines(t, "f"); }},
      {"textFile-bom", [](trial& t) { yield_lines(t, "f"); }},
      {"textFile-invalid-utf8", [](trial& t) { yield_lines(t, "f"); }},
      {"textFile-empty-file", [](trial& t) { yield_partitions(t, "f", 3); }},
      {"textFile-split-at-line-start", [](trial& t) { yield_partitions(t, "f", 4); }},
      {"textFile-split-inside-crlf", [](trial& t) { yield_partitions(t, "f", 4); }},
      {"textFile-line-longer-than-split", [](trial& t) { yield_partitions(t, "f", 4); }},
      {"textFile-more-partitions-than-asked", [](trial& t) { yield_partitions(t, "f", 3); }},
      {"textFile-never-merges-files", [](trial& t) { yield_partitions(t, "d", 1); }},
      {"textFile-skips-hidden", [](trial& t) { yield_lines(t, "d"); }},
      {"textFile-globs",
       [](trial& t) {
         for (const char* glob : {"*/*.txt", "d/{a,b}.*", "d/[b-c].???"}) yield_lines(t, glob);
       }},
      {"textFile-comma-list-keeps-repeats",
       [](trial& t) {
         t.yield(textFile(t.ctx, {t.path("e/f.txt"), t.path("d/a.txt"), t.path("e/f.txt")}, 1) | collect);
       }},
      {"textFile-missing", [](trial& t) { yield_lines(t, "absent"); }},
      {"textFile-glob-without-match", [](trial& t) { yield_lines(t, "d/*.csv"); }},
      {"textFile-subdirectory", [](trial& t) { yield_lines(t, "d"); }},
      {"textFile-gzip-is-one-partition", [](trial& t) { yield_partitions(t, "f.gz", 4); }},
      {"wholeTextFiles-empty-file",
       [](trial& t) { yield_by_name(t, wholeTextFiles(t.ctx, t.path("d"), 1) | coalesce(1)); }},
      {"wholeTextFiles-keeps-bytes",
       [](trial& t) { yield_by_name(t, wholeTextFiles(t.ctx, t.path("d"), 1)); }},
      {"wholeTextFiles-fewer-partitions-than-asked",
       [](trial& t) {
         const auto length = [](const auto& files) {
           return std::array{std::distance(files.begin(), files.end())};
         };
         t.yield(wholeTextFiles(t.ctx, t.path("d"), 4) | mapPartitions(length) | collect);
       }},
      {"saveAsTextFile-layout", save_strings},
      {"saveAsTextFile-existing-directory", save_strings},
      {"saveAsTextFile-round-trip",
       [](trial& t) {
         save_strings(t);
         yield_lines(t, "out");
       }},
      {"saveAsTextFile-pairs", [](trial& t) { t.string_ints() | saveAsTextFile(t.path("out")); }},
  };
}

}  // namespace spark
