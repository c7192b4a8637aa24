#pragma once

#include <array>
#include <optional>
#include <source_location>
#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/io/csv/row_reader.hpp>
#include <stagefuse/runtime/context.hpp>

namespace stagefuse {
namespace detail {

/// What `csvFile` holds, whatever the record type.
class csv_node final : public file_source {
 public:
  STAGEFUSE_COLD csv_node(context_ptr context, origin where, paths input, csv_options given,
                          std::optional<std::int64_t> min_partitions, std::span<const csv_member> record)
      : file_source(std::move(context), where, std::move(input), min_partitions, file_cutting::anywhere,
                    given.encoding),
        options(std::move(given)),
        members(record.begin(), record.end()) {
    check_characters();
    if (options.skip_rows < 0) fail({"csvFile: skip_rows cannot be negative, but is ", options.skip_rows});
    for (const auto& [member, column] : options.columns) {
      std::size_t i = 0;
      while (i < record.size() && !(record[i].is_named && record[i].name == member)) ++i;
      if (i == record.size())
        fail({"csvFile: columns renames ", quote(member), ", but the record has no such member"});
      members[i].name = column;
    }
  }

  STAGEFUSE_COLD bool identify(const plan& whole, fingerprint& print) const override {
    const csv_options& o = options;
    print.write(
        std::tuple(o.separator, o.header, o.null_values, o.comment, o.columns, o.decimal_mark, o.dates));
    print.write(std::tuple(o.trim, o.escape, o.skip_rows, o.encoding, o.skip_bad_rows || o.on_bad_row));
    return file_source::identify(whole, print);
  }

  const csv_options options;
  std::vector<csv_member> members;

 private:
  void check_characters() const {
    std::string taken = "\"\r\n";
    for (const char each : {options.separator, options.comment, options.escape}) {
      if (each != 0 && taken.find(each) != std::string::npos)
        fail(
            {"csvFile: the separator, comment and escape must differ from each other, a quote and a line "
             "end"});
      taken += each;
    }
    if (options.decimal_mark != 0 && options.decimal_mark != '.' && options.decimal_mark != ',')
      fail({"csvFile: the decimal_mark must be '.' or ','"});
  }
};

template <class T>
concept csv_readable = csv_record<T> && std::is_default_constructible_v<T>;

template <class T>
struct csv_source {
  using node_type = csv_node;
  using reference = T&&;
  static constexpr int stages = 1;

  class cursor {
   public:
    cursor(const csv_node& source, task& work, std::int64_t partition)
        : task_(&work), reader_(source, source.options, source.members, work, partition) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      csv_rows rows = reader_.next();
      if (rows.empty()) return progress::finished;
      try {
        std::int64_t count = 0;
        const auto push = [&](T& record) STAGEFUSE_INLINE_LAMBDA {
          ++count;
          return sink(std::move(record));
        };
        bool wants_more = true;
        if constexpr (csv_list<T>)
          wants_more = push_lists(rows, push);
        else
          wants_more = push_records(rows, push, cell_indexes<T>{});
        task_->report.input_records += count;
        return wants_more ? progress::more : progress::stopped;
      } catch (const parse_error& failure) {
        reader_.blocks().rethrow_located(failure);
      }
    }

   private:
    template <class Push, std::size_t... I>
    STAGEFUSE_INLINE bool push_records(csv_rows rows, const Push& push, std::index_sequence<I...>) {
      const std::size_t width = reader_.layout().width;
      const std::array<std::uint32_t, sizeof...(I)> columns{reader_.layout().columns[I]...};
      csv_cell_reader& cells = reader_.cells();
      while (!rows.empty()) {
        const csv_row row = rows.next_has(width) ? rows.take(width) : rows.take();
        // A row with no more bytes than separators may be blank, and a lone cell may be a comment.
        if (row.size() != width || row.text().size() < width || width == 1) [[unlikely]] {
          if (row.text().empty() || !reader_.admits(row)) continue;
        }
        T record{};
        std::size_t last = 0;
        const bool is_valid = ((last = I, cells.read(row[columns[I]], detail::cell_of<I>(record))) && ...);
        if (is_valid) [[likely]] {
          if (!push(record)) return false;
        } else {
          reader_.reject(row, reader_.layout().columns[last], csv_members<T>[last].name);
        }
      }
      return true;
    }

    template <class Push>
    STAGEFUSE_INLINE bool push_lists(csv_rows rows, const Push& push) {
      for (T record; !rows.empty();) {
        const csv_row row = rows.take();
        if (row.is_ignored(reader_.layout().spelling.dialect)) continue;
        record.clear();
        record.reserve(row.size());
        for (typename T::value_type cell{};
             record.size() < row.size() && reader_.cells().read(row[record.size()], cell);)
          record.push_back(std::move(cell));
        if (record.size() < row.size())
          reader_.reject(row, record.size(), {});
        else if (!push(record))
          return false;
      }
      return true;
    }

    task* task_;
    csv_row_reader reader_;
  };
};

}  // namespace detail

/// The rows of CSV files as records, in order, and the same however the files are split. A Hana struct takes
/// its columns by name, and a tuple, array or plain aggregate by position; a `vector` takes every cell.
/// docs/reading.md lists the members' types and the spellings that are understood.
template <class T>
auto csvFile(const context& ctx, paths input, csv_options settings = {},
             std::optional<std::int64_t> min_partitions = {},
             std::source_location where = std::source_location::current()) {
  STAGEFUSE_REQUIRE("csvFile",
                    "the record must be a struct, tuple or vector of numbers, bools, strings, string views, "
                    "dates, times, or optionals of those",
                    detail::csv_readable<T>)
  STAGEFUSE_REQUIRE(
      "csvFile", "a Hana struct is matched to the columns by name, so it cannot hold another struct or tuple",
      detail::csv_named<T> == detail::named_struct<T>)
  return detail::make_pipeline<detail::csv_source<T>>(ctx.state(), detail::origin{"csvFile", where},
                                                      std::move(input), std::move(settings), min_partitions,
                                                      detail::csv_members<T>);
}

template <class T>
auto csvFile(const context& ctx, paths input, std::integral auto min_partitions,
             std::source_location where = std::source_location::current()) {
  return csvFile<T>(ctx, std::move(input), csv_options{}, static_cast<std::int64_t>(min_partitions), where);
}

template <class T>
auto csvFile(paths input, csv_options settings = {}, std::optional<std::int64_t> min_partitions = {},
             std::source_location where = std::source_location::current()) {
  return csvFile<T>(default_context(), std::move(input), std::move(settings), min_partitions, where);
}

template <class T>
auto csvFile(paths input, std::integral auto min_partitions,
             std::source_location where = std::source_location::current()) {
  return csvFile<T>(default_context(), std::move(input), csv_options{},
                    static_cast<std::int64_t>(min_partitions), where);
}

}  // namespace stagefuse
