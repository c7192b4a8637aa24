#pragma once

// A column chart for an 80-column terminal.

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace births {

/// 1234567 as "1,234,567".
inline std::string with_commas(std::integral auto number) {
  std::string text = std::to_string(number);
  const std::size_t first_digit = text.find_first_not_of('-');
  for (std::size_t end = text.size(); end > first_digit + 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

class chart {
 public:
  /// Takes at least one (year, value), in order of year. Neighbours share a column if there are too many.
  explicit chart(std::span<const std::pair<int, std::int64_t>> points)
      : years_per_column_{(points.size() + max_columns - 1) / max_columns} {
    for (std::size_t first = 0; first < points.size(); first += years_per_column_) {
      const auto shared = points.subspan(first, std::min(years_per_column_, points.size() - first));
      double sum = 0;
      for (const auto& [year, value] : shared) sum += static_cast<double>(value);
      columns_.push_back({shared.front().first, sum / static_cast<double>(shared.size())});
    }
    constexpr int labels = rows / rows_per_label;
    top_ = labels * round_number_from(std::ranges::max(columns_, {}, &column::mean).mean / labels);
  }

  void print(std::ostream& out) const {
    for (int row = rows - 1; row >= 0; --row) print_row(out, row);
    print_years(out);
    if (years_per_column_ > 1)
      out << margin() << "A column is the mean of " << years_per_column_ << " years.\n";
  }

 private:
  static constexpr std::size_t max_columns = 68;
  static constexpr std::size_t columns_per_label = 10;
  static constexpr int rows = 16;
  static constexpr int rows_per_label = 4;
  static constexpr int label_width = 10;

  struct column {
    int first_year;
    double mean;
  };

  /// The least positive integer of two significant digits that is no smaller than `value`.
  static double round_number_from(double value) {
    double unit = 1;
    while (value > 100 * unit) unit *= 10;
    return std::max(std::ceil(value / unit), 1.0) * unit;
  }

  static std::string margin() { return std::string(label_width + 2, ' '); }

  void print_row(std::ostream& out, int row) const {
    static constexpr std::array<std::string_view, 9> eighths{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const bool labelled = (row + 1) % rows_per_label == 0;
    const std::string label = labelled ? with_commas(std::llround(top_ * (row + 1) / rows)) : "";
    out << std::setw(label_width) << label << (labelled ? " ┤" : " │");
    for (const column& each : columns_) {
      const double filled = std::clamp(each.mean / top_ * rows - row, 0.0, 1.0);
      out << eighths[static_cast<std::size_t>(std::lround(filled * 8))];
    }
    out << '\n';
  }

  void print_years(std::ostream& out) const {
    std::string axis;
    std::string years;
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      const bool labelled = index % columns_per_label == 0;
      axis += labelled ? "┬" : "─";
      if (!labelled) continue;
      years.resize(index, ' ');
      years += std::to_string(columns_[index].first_year);
    }
    out << std::setw(label_width) << 0 << " └" << axis << '\n' << margin() << years << '\n';
  }

  std::size_t years_per_column_;
  std::vector<column> columns_;
  double top_ = 0;
};

}  // namespace births
