#pragma once

// CSV read the plain way, a cell at a time, to check the parallel reader against.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace test {

using csv_table = std::vector<std::vector<std::string>>;

class csv_model {
 public:
  char separator = ',';
  char comment = 0;
  char escape = 0;
  bool trim = false;

  /// The well-formed rows; or nothing, if a quote is open over several lines to the end.
  std::optional<csv_table> read(std::string_view text) {
    rest_ = text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    csv_table rows;
    while (!rest_.empty()) {
      if (at_line_end() || (comment != 0 && rest_.front() == comment)) {
        while (!at_line_end()) take();
        if (!rest_.empty()) take();
        continue;
      }
      const std::string_view from_here = rest_;
      std::vector<std::string> row;
      well_formed_ = closed_ = true;
      do row.push_back(take_cell());
      while (!at_line_end() && take() == separator);
      if (!closed_ && has_several_lines(from_here)) return std::nullopt;
      if (well_formed_ && closed_) rows.push_back(std::move(row));
    }
    return rows;
  }

 private:
  static bool has_several_lines(std::string_view text) {
    const std::size_t ending = text.find_first_of("\r\n");
    return ending != std::string_view::npos && ending + 1 < text.size() && text.substr(ending) != "\r\n";
  }

  bool at_line_end() const { return rest_.empty() || rest_.front() == '\r' || rest_.front() == '\n'; }
  bool at_cell_end() const { return at_line_end() || rest_.front() == separator; }

  char take() {
    const char byte = rest_.front();
    rest_.remove_prefix(1);
    return byte;
  }

  std::string take_bare() {
    std::string text;
    while (!at_cell_end()) text += take();
    return text;
  }

  std::string take_cell() {
    while (trim && !at_cell_end() && (rest_.front() == ' ' || rest_.front() == '\t')) take();
    if (!rest_.starts_with('"')) {
      std::string text = take_bare();
      if (trim) text.erase(text.find_last_not_of(" \t") + 1);
      return text;
    }
    take();
    std::string text;
    for (closed_ = false; !closed_ && !rest_.empty();) {
      const char byte = take();
      if (byte == '"' && !rest_.starts_with('"')) {
        closed_ = true;
      } else if (byte == '"' ||
                 (byte == escape && escape != 0 && (rest_.starts_with('"') || rest_.starts_with(escape)))) {
        text += take();
      } else {
        text += byte;
      }
    }
    if (take_bare().find_first_not_of(" \t") != std::string::npos) well_formed_ = false;
    return text;
  }

  std::string_view rest_;
  bool well_formed_ = true;
  bool closed_ = true;
};

}  // namespace test
