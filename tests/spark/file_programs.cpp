#include "spark/programs.hpp"

namespace spark {
namespace {

using namespace stagefuse;

void yield_lines(trial& t, std::string_view path) { t.yield(textFile(t.ctx, t.path(path), 1) | collect); }

void yield_partitions(trial& t, std::string_view path, std::int64_t min_partitions) {
  t.yield(textFile(t.ctx, t.path(path), min_partitions) | glom | collect);
}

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
      {"wholeTextFiles-empty-file",
       [](trial& t) {
         const auto named = [](const std::filesystem::path& file, std::string_view text) {
           return std::pair{file.filename().string(), text};
         };
         t.yield(wholeTextFiles(t.ctx, t.path("d"), 1) | coalesce(1) | map(named) | collect);
       }},
      {"wholeTextFiles-fewer-partitions-than-asked",
       [](trial& t) {
         const auto length = [](const auto& files) {
           return std::array{std::distance(files.begin(), files.end())};
         };
         t.yield(wholeTextFiles(t.ctx, t.path("d"), 4) | mapPartitions(length) | collect);
       }},
  };
}

}  // namespace spark
