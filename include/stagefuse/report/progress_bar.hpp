#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/metrics.hpp>
#include <stagefuse/core/options.hpp>
#include <stagefuse/platform/console.hpp>
#include <stagefuse/report/escape.hpp>

namespace stagefuse::detail {

/// `lines` suit a log, where nothing can be redrawn.
enum class progress_style : std::uint8_t { none, lines, redrawn };

STAGEFUSE_COLD inline progress_style choose_progress_style(progress_mode mode) noexcept {
  const std::string_view asked = environment_variable("STAGEFUSE_PROGRESS");
  if (mode == progress_mode::automatic && !asked.empty()) {
    mode = asked == "0" ? progress_mode::never : progress_mode::always;
  }
  if (mode == progress_mode::never) return progress_style::none;
  if (standard_error_is_terminal()) return progress_style::redrawn;
  return mode == progress_mode::always ? progress_style::lines : progress_style::none;
}

/// Such as "[=====>          ] stage 1/2, 12/33 tasks, 4 s: word count", within 80 columns.
STAGEFUSE_COLD inline std::string progress_line(const job_progress& now) {
  constexpr std::int64_t cells = 16;
  constexpr std::size_t most_bytes = 79;
  const std::int64_t filled = now.tasks == 0 ? cells : cells * now.tasks_done / now.tasks;
  std::string line = "[";
  for (std::int64_t i = 0; i < cells; ++i) line += i < filled ? '=' : i == filled ? '>' : ' ';
  line +=
      message({"] stage ", now.stage + 1, "/", now.stages, now.pass == 0 ? ", " : " pass 2, ", now.tasks_done,
               "/", now.tasks, " tasks, ", static_cast<std::int64_t>(now.seconds), " s: "});
  append_escaped(line, now.stage_name);
  std::size_t end = most_bytes;
  while (end < line.size() && (line[end] & 0xc0) == 0x80) --end;  // never inside a character
  if (end < line.size()) line.resize(end);
  return line;
}

/// One job's bar. It appears after a second, so that quick jobs stay silent.
class progress_bar {
 public:
  explicit progress_bar(progress_style style, std::FILE* out = stderr) noexcept : style_(style), out_(out) {}

  STAGEFUSE_COLD void show(const job_progress& now) {
    if (style_ == progress_style::none || now.seconds < next_draw_) return;
    on_screen_ = style_ == progress_style::redrawn;
    next_draw_ = now.seconds + (on_screen_ ? 0.1 : 1.0);
    std::fprintf(out_, on_screen_ ? "\r%s\x1b[K" : "%s\n", progress_line(now).c_str());
    std::fflush(out_);
  }

  void erase() noexcept {
    if (on_screen_) std::fputs("\r\x1b[K", out_);
    on_screen_ = false;
  }

 private:
  progress_style style_;
  std::FILE* out_;
  double next_draw_ = 1;
  bool on_screen_ = false;
};

}  // namespace stagefuse::detail
