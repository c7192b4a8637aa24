#pragma once

// A line plot as an SVG file, for a light or a dark page.

#include "chart.hpp"

#include <algorithm>
#include <cstdint>
#include <ostream>
#include <span>
#include <string_view>
#include <utility>

namespace births {

class plot {
 public:
  using point = std::pair<int, std::int64_t>;

  /// Takes at least one (year, value), in order of year.
  explicit plot(std::span<const point> points)
      : points_{points},
        peak_{std::ranges::max(points, {}, &point::second)},
        value_step_{round_step(peak_.second / 6)},
        top_value_{(std::max<std::int64_t>(peak_.second, 0) / value_step_ + 1) * value_step_} {}

  /// `title` must hold no markup.
  void write_svg(std::ostream& out, std::string_view title) const {
    out << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " << right + 40 << ' ' << bottom + 40
        << "'>\n"
        << "<title>" << title << "</title>\n"
        << style << "<rect width='100%' height='100%'/>\n";
    write_text(out, "title", left, 30, title);
    write_axes(out);
    write_curve(out);
    out << "</svg>\n";
  }

 private:
  static constexpr double left = 90;
  static constexpr double right = 760;
  static constexpr double top = 50;
  static constexpr double bottom = 380;

  static constexpr std::string_view style = R"(<style>
  svg { --paper: #fff; --ink: #1a1f27; --grid: #d9dde3; --curve: #1c5fd0; }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #191d24; --ink: #e5e9ef; --grid: #333b47; --curve: #82b1ff; }
  }
  rect { fill: #fff; fill: var(--paper); }
  text { fill: var(--ink); font: 13px sans-serif; text-anchor: middle; }
  .title { font-size: 18px; font-weight: bold; text-anchor: start; }
  .value { text-anchor: end; }
  path { stroke: #d9dde3; stroke: var(--grid); }
  polyline, circle { fill: none; stroke: #1c5fd0; stroke: var(--curve); stroke-width: 2; }
</style>
)";

  /// The least of 1, 2, 5, 10, 20 and so on that is no smaller than `least`.
  static std::int64_t round_step(std::int64_t least) {
    for (std::int64_t power = 1;; power *= 10) {
      for (const int factor : {1, 2, 5}) {
        if (power * factor >= least) return power * factor;
      }
    }
  }

  static void write_text(std::ostream& out, std::string_view kind, double x, double y, const auto&... parts) {
    out << "<text class='" << kind << "' x='" << x << "' y='" << y << "'>";
    (out << ... << parts) << "</text>\n";
  }

  std::int64_t first_year() const { return points_.front().first; }
  std::int64_t years() const { return points_.back().first - first_year(); }

  double x_of(std::int64_t year) const {
    const double share =
        years() == 0 ? 0.5 : static_cast<double>(year - first_year()) / static_cast<double>(years());
    return left + (right - left) * share;
  }

  double y_of(std::int64_t value) const {
    return bottom - (bottom - top) * static_cast<double>(value) / static_cast<double>(top_value_);
  }

  void write_axes(std::ostream& out) const {
    for (std::int64_t value = 0; value <= top_value_; value += value_step_) {
      out << "<path d='M" << left << ' ' << y_of(value) << 'H' << right << "'/>\n";
      write_text(out, "value", left - 8, y_of(value) + 4, with_commas(value));
    }
    const std::int64_t step = round_step(years() / 10);
    for (std::int64_t year = (first_year() + step - 1) / step * step; year <= first_year() + years();
         year += step) {
      out << "<path d='M" << x_of(year) << ' ' << bottom << "v6'/>\n";
      write_text(out, "year", x_of(year), bottom + 22, year);
    }
  }

  void write_curve(std::ostream& out) const {
    out << "<polyline points='";
    for (const auto& [year, value] : points_) out << x_of(year) << ',' << y_of(value) << ' ';
    out << "'/>\n";
    const auto [year, most] = peak_;
    out << "<circle cx='" << x_of(year) << "' cy='" << y_of(most) << "' r='4'/>\n";
    write_text(out, "peak", std::min(x_of(year), right - 30), y_of(most) - 10, with_commas(most), " in ",
               year);
  }

  std::span<const point> points_;
  point peak_;
  std::int64_t value_step_;
  std::int64_t top_value_;
};

}  // namespace births
