#pragma once

// Reads the top of a CSV file: its dialect, its header, and which column each member takes. Every task that
// has a piece of the file reads the same bytes for this, and so comes to the same answer.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <stagefuse/io/csv/options.hpp>
#include <stagefuse/io/csv/spelling.hpp>

namespace stagefuse::detail {

struct csv_layout {
  csv_spelling spelling;
  std::size_t data_start = 0;          // in the head: rows that begin before it are not data
  std::size_t width = 0;               // of an ordinary row
  std::size_t least_width = 0;         // if it is less, rows may end in any number of blank cells after it
  std::vector<std::uint32_t> columns;  // of each member
  std::string header;                  // as written
};

class csv_layout_finder {
 public:
  /// `members` have the names of their columns, if they are matched by name.
  csv_layout_finder(const csv_options& options, std::span<const csv_member> members) noexcept
      : options_(&options), members_(members) {}

  /// Whether the head reaches past the comments and skipped rows, to a header and a row of data.
  bool reaches_data(std::string_view head) {
    sample_.cut(head,
                {options_->separator != 0 ? options_->separator : ',', options_->comment, options_->escape},
                static_cast<std::size_t>(options_->skip_rows));
    return sample_.rows().size() >= 2;
  }

  /// `head` is whole lines, followed by padding. The result is valid until the next call.
  STAGEFUSE_NOINLINE const csv_layout& find(std::string_view head, const std::string& path) {
    head_ = head;
    path_ = &path;
    refuse_other_formats();
    layout_.spelling = {
        {options_->separator, options_->comment, options_->escape, options_->trim.value_or(false)},
        options_->decimal_mark,
        options_->dates};
    layout_.columns.clear();
    layout_.header.clear();
    separators_ = options_->separator != 0 ? std::string_view(&options_->separator, 1) : usual_separators;
    skipped_ = static_cast<std::size_t>(options_->skip_rows);
    obey_separator_line();
    choose_separator();
    if (!options_->trim && is_spaced()) {
      layout_.spelling.dialect.trims = true;
      cut(layout_.spelling.dialect.separator);
    }
    match_columns();
    return layout_;
  }

 private:
  static constexpr std::string_view usual_separators = ",;\t|";
  static constexpr std::size_t none = ~std::size_t{0};
  static constexpr std::size_t most_title_rows = 100;
  static constexpr std::size_t fits_types = 128;  // outweighs any number of even rows

  bool is_by_name() const noexcept { return options_->header && !members_.empty() && members_[0].is_named; }

  [[noreturn]] STAGEFUSE_COLD void refuse(std::initializer_list<message_part> parts) const {
    fail<parse_error>({"csvFile: ", message(parts), ", in ", quote(*path_)});
  }

  void refuse_other_formats() const {
    if (head_.starts_with("\xFF\xFE") || head_.starts_with("\xFE\xFF"))
      refuse({"the text is UTF-16; set csv_options::encoding to \"UTF-16\""});
    if (head_.starts_with("PK\x03\x04") || head_.starts_with("\xD0\xCF\x11\xE0"))
      refuse({"this is a workbook or a zip archive; save the sheet as CSV"});
    if (head_.starts_with("\x1F\x8B\x08")) refuse({"the bytes are gzip's; end the file's name with .gz"});
    if (head_.starts_with("\x28\xB5\x2F\xFD"))
      refuse({"the bytes are zstd's; end the file's name with .zst"});
  }

  /// Excel's "sep=;".
  void obey_separator_line() {
    const bool is_one = head_.size() > 5 && is_in_any_case(head_.substr(0, 4), "sep=") &&
                        is_line_end(head_[5]) && separators_.find(head_[4]) != std::string_view::npos;
    if (!is_one) return;
    separators_ = head_.substr(4, 1);
    ++skipped_;
  }

  void cut(char separator) {
    layout_.spelling.dialect.separator = separator;
    sample_.cut(head_, layout_.spelling.dialect, skipped_);
    header_ = find_header();
  }

  std::span<const csv_row> table() const noexcept {
    return sample_.rows().subspan(header_ == none ? 0 : header_);
  }
  std::span<const csv_row> data() const noexcept { return table().subspan(header_ == none ? 0 : 1); }

  /// A spreadsheet that writes decimal commas does not quote them, and one column shows no semicolon.
  bool is_one_column_of_decimals() {
    if (separators_ != usual_separators || !options_->header || members_.size() != 1 ||
        members_[0].holds != csv_member::kind::floating)
      return false;
    cut(';');
    const std::span<const csv_row> rows = sample_.rows();
    return rows.size() > 1 && rows[0].text().find_first_of(separators_) == std::string_view::npos &&
           rows[1].size() == 1 && looks_like_data(rows[1], members_, sample_);
  }

  void choose_separator() {
    if (is_one_column_of_decimals()) return;
    char best = separators_.front();
    char rival = 0;
    std::size_t best_score = 0;
    for (const char separator : separators_) {
      if (separator != separators_.front() && head_.find(separator) == std::string_view::npos) continue;
      cut(separator);
      if (is_by_name() && header_ == 0 && table()[0].size() > 1) return;
      const std::size_t score = fit();
      if (score == best_score && score >= fits_types) rival = separator;
      if (score > best_score) std::tie(best, best_score, rival) = std::tuple(separator, score, '\0');
    }
    if (rival != 0) {
      refuse({"the cells may be parted by ", quote({&best, 1}), " or by ", quote({&rival, 1}),
              "; set csv_options::separator"});
    }
    if (best != layout_.spelling.dialect.separator) cut(best);
  }

  /// How well the present separator suits the file and the record. Text alone that suits two goes to the
  /// comma.
  std::size_t fit() {
    const std::span<const csv_row> rows = table();
    if (rows.empty() || (is_by_name() && header_ == none)) return 0;
    const auto [width, alike] = commonest_width(rows);
    const bool is_even = width == rows[0].size();
    if (is_by_name()) return is_even ? 1 + width : 1;
    if (members_.empty()) {
      const bool is_regular = is_even && 4 * alike >= 3 * std::min(rows.size(), rows_compared);
      if (rows[0].size() == 1) return 0;
      if (is_regular) return 1 + alike;
      return options_->header || layout_.spelling.dialect.separator == ',' ? 1 : 0;
    }
    const bool parses = !data().empty() && looks_like_data(data()[0], members_, sample_);
    return width < members_.size() ? 0 : (parses ? fits_types : 0) + 2 * alike + (width > 1 ? 1 : 0);
  }

  /// The first column of `row` that has this name, from `column` on.
  std::size_t column_named(const csv_row& row, std::string_view name, std::size_t column = 0) {
    // A name that is all punctuation, or empty, can only be told from others by its bytes.
    const bool is_exact = same_name(name, "");
    for (; column < row.size(); ++column) {
      if (is_exact ? sample_.text_of(row[column]) == name : same_name(row[column], name)) return column;
    }
    return none;
  }

  std::size_t names_in(const csv_row& row) {
    std::size_t found = 0;
    for (const csv_member& member : members_) found += column_named(row, member.name) != none ? 1U : 0U;
    return found;
  }

  std::size_t find_header() {
    const std::span<const csv_row> rows =
        sample_.rows().first(std::min(sample_.rows().size(), most_title_rows));
    if (!options_->header || rows.empty()) return none;
    if (members_.empty()) return 0;
    // With no names to look for, a title is what fills only the first cell of a wider table.
    const bool is_wide = !is_by_name() && commonest_width(rows).first > 1;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (is_by_name() ? names_in(rows[i]) == members_.size() : filled_width(rows[i]) > (is_wide ? 1 : 0))
        return i;
    }
    return is_by_name() ? none : 0;
  }

  bool is_spaced() const noexcept {
    const std::span<const csv_row> rows = table();
    return !members_.empty() && header_ != none && rows.size() > 1 &&
           has_space_after_each_separator(rows[0]) && rows[1].size() > 1 && rows[1][1].starts_with(' ');
  }

  void match_columns() {
    if (is_by_name() && header_ == none) refuse_missing_columns();
    layout_.data_start = header_ != none ? sample_.end_of(table()[0]) : sample_.end_of_skipped();
    if (header_ != none) layout_.header = table()[0].text();
    if (members_.empty()) return;
    for (const csv_member& member : members_) {
      const std::size_t column =
          is_by_name() && header_ != none ? only_column_named(member.name) : layout_.columns.size();
      if (std::find(layout_.columns.begin(), layout_.columns.end(), column) != layout_.columns.end())
        refuse({"two members match the column ", quote(table()[0][column], 200)});
      layout_.columns.push_back(static_cast<std::uint32_t>(column));
    }
    measure_rows();
    if (header_ != none && !is_by_name()) refuse_doubtful_header();
    learn_spelling();
  }

  /// With no names to know a header by, a row of data could pass for one and be lost.
  void refuse_doubtful_header() {
    if (looks_like_data(table()[0], members_, sample_)) {
      refuse({"the first row, ", quote(layout_.header, 200),
              ", looks like data and would be lost as a header; ",
              "set csv_options::header to false, and skip_rows to 1 if it is a header after all"});
    }
    const auto would_show_data = [](const csv_member& member) {
      return member.holds_number() || member.holds == csv_member::kind::time;
    };
    if (header_ == 0 || std::any_of(members_.begin(), members_.end(), would_show_data)) return;
    const csv_row& above = sample_.rows()[header_ - 1];
    if (filled_width(above) != 0 && above.size() >= members_.size()) {
      refuse({"the row ", quote(above.text(), 200),
              " may be a title or the header; set csv_options::skip_rows to ",
              static_cast<std::size_t>(options_->skip_rows) + header_,
              ", and header to false if it is the header"});
    }
  }

  std::size_t only_column_named(std::string_view name) {
    const csv_row& header = table()[0];
    const std::size_t column = column_named(header, name);
    if (const std::size_t second = column_named(header, name, column + 1); second != none) {
      refuse({"two columns match the name ", quote(name), ": ", quote(header[column], 200), " and ",
              quote(header[second], 200)});
    }
    return column;
  }

  /// Does nothing for a file with no rows.
  STAGEFUSE_COLD void refuse_missing_columns() {
    std::size_t most_names = 0;
    std::string complaint;
    for (const char separator : separators_) {
      cut(separator);
      for (const csv_row& row : sample_.rows()) {
        const std::size_t names = names_in(row);
        if (filled_width(row) == 0 || (names <= most_names && !complaint.empty())) continue;
        most_names = names;
        complaint = "there is no column";
        for (const csv_member& member : members_) {
          if (column_named(row, member.name) == none) complaint += " " + quote(member.name);
        }
        complaint += " in the header " + quote(row.text(), 400);
      }
    }
    if (most_names == members_.size())
      refuse({"the header is not among the first ", most_title_rows, " rows"});
    if (!complaint.empty())
      refuse({complaint, "; csv_options::columns can give a member's column another name"});
  }

  void measure_rows() {
    std::size_t needed = 0;
    for (const std::uint32_t column : layout_.columns) needed = std::max<std::size_t>(needed, column + 1);
    const std::size_t usual = commonest_width(data()).first;
    layout_.width = layout_.least_width = std::max(header_ != none ? table()[0].size() : usual, needed);
    if (header_ == none) return;
    // A separator may end the header, the rows, or both.
    layout_.least_width = std::max(filled_width(table()[0]), needed);
    if (usual >= layout_.least_width && (usual < layout_.width || all_end_blank(usual)))
      layout_.width = usual;
  }

  bool all_end_blank(std::size_t width) const noexcept {
    for (const csv_row& row : data()) {
      if (row.size() == width && filled_width(row) > layout_.width) return false;
    }
    return true;
  }

  void learn_spelling() {
    csv_spelling& spelling = layout_.spelling;
    spelling_evidence evidence;
    for (const csv_row& row : data()) {
      for (std::size_t i = 0; row.size() == layout_.width && i < members_.size(); ++i) {
        if (members_[i].holds != csv_member::kind::text)
          evidence.note(members_[i], sample_.text_of(row[layout_.columns[i]]));
      }
    }
    if (spelling.decimal_mark == 0) spelling.decimal_mark = evidence.decimal_mark();
    if (spelling.dates == date_order::unknown) spelling.dates = evidence.dates();
    spelling.quotes_everything = header_ != none && !data().empty() && has_only_quoted_cells(table()[0]) &&
                                 has_only_quoted_cells(data()[0]);
  }

  const csv_options* options_;
  std::span<const csv_member> members_;
  std::string_view head_;
  const std::string* path_ = nullptr;
  std::string_view separators_;
  std::size_t skipped_ = 0;
  csv_sample sample_;
  std::size_t header_ = none;  // among the sample's rows
  csv_layout layout_;
};

}  // namespace stagefuse::detail
