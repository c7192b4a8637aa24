#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <utility>

#include <stagefuse/actions/save.hpp>
#include <stagefuse/io/csv/cell_writer.hpp>
#include <stagefuse/io/csv/format.hpp>
#include <stagefuse/io/csv/spreadsheet_cell_writer.hpp>

namespace stagefuse {

/// Action. Writes each record as a row of CSV, into a folder with a part for each partition, which appears
/// whole or not at all. It is for programs to read, and alters no value.
inline auto saveAsCsvFile(std::filesystem::path folder, save_options settings = {}) {
  return detail::step{[folder = std::move(folder), settings = std::move(settings)]<class P>(const P& input) {
    using T = detail::row_t<detail::reference_t<P>>;
    STAGEFUSE_REQUIRE("saveAsCsvFile",
                      "each cell must be text, a number, a time or an optional of one, in a struct, pair, "
                      "tuple or vector; first map the record to those",
                      detail::writable_row<T>)
    detail::save("saveAsCsvFile", input, folder, settings,
                 detail::csv_format<T, detail::csv_cell_writer>({"saveAsCsvFile", settings}, settings));
  }};
}

/// Action. Writes one CSV file for people to open in Excel or LibreOffice. Text that those would run as a
/// formula, or strip of digits, is marked so that it stays text. More than a sheet holds is an error.
inline auto saveForSpreadsheet(std::filesystem::path file, save_options settings = {}) {
  settings.single_file = true;
  return detail::step{[file = std::move(file), settings = std::move(settings)]<class P>(const P& input) {
    using T = detail::row_t<detail::reference_t<P>>;
    STAGEFUSE_REQUIRE("saveForSpreadsheet",
                      "each cell must be text, a number, a time or an optional of one, in a struct, pair, "
                      "tuple or vector; first map the record to those",
                      detail::writable_row<T>)
    {
      std::atomic<std::int64_t> rows = 0;
      detail::save("saveForSpreadsheet", input, file, settings,
                   detail::csv_format<T, detail::spreadsheet_cell_writer>({settings, rows}, settings));
    }
  }};
}

}  // namespace stagefuse
