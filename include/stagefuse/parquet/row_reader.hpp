#pragma once

// Rows are read in runs that end where the batch of any flat member does. Within a run such a member is one
// load by index, with nothing to check or to count.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <tuple>

#include <stagefuse/parquet/readers.hpp>

namespace stagefuse::detail {

template <class T>
concept flat_member = stored_value<T> || (optional_shaped<T> && stored_value<typename T::value_type>);

/// A list or struct of the row. It keeps its own place.
template <class T>
class member_reader {
 public:
  explicit member_reader(const parquet_field& field) : reader_(field) {}

  static std::size_t longest_run(std::size_t) noexcept { return std::numeric_limits<std::size_t>::max(); }

  void read(std::size_t, T& member) {
    kept_.clear();
    reader_.read(member, kept_);
  }

 private:
  parquet_reader<T> reader_;
  kept_text kept_;
};

template <flat_member T>
class member_reader<T> {
 public:
  explicit member_reader(const parquet_field& field) : column_(field) {}

  std::size_t longest_run(std::size_t last_run) {
    column_.advance(last_run);
    const std::size_t entries = column_.expect_entries();
    if (!optional_shaped<T> && column_.batch_has_nulls()) column_.field().refuse_null();
    return entries;
  }

  STAGEFUSE_INLINE void read(std::size_t row, T& member) const {
    if constexpr (optional_shaped<T>) {
      if (column_.is_null(row)) return member.reset();
    }
    member = column_.value(row);
  }

 private:
  typed_column<typename std::conditional_t<optional_shaped<T>, T, std::optional<T>>::value_type> column_;
};

template <named_struct T>
class row_reader {
 public:
  explicit row_reader(const parquet_field& row) : members_(bind_members<T, member_reader>(row)) {}

  /// Returns how many rows to read next, from 1 to `most`.
  STAGEFUSE_NOINLINE std::size_t start_run(std::size_t most) {
    return run_ = std::apply([&](auto&... member) { return std::min({most, member.longest_run(run_)...}); },
                             members_);
  }

  /// Call for each row of the run, in order. Views in the record last until the next call.
  STAGEFUSE_INLINE void read(std::size_t row, T& record) {
    for_each_named(record, [&](auto index, auto& member)
                               STAGEFUSE_INLINE_LAMBDA { std::get<index>(members_).read(row, member); });
  }

 private:
  member_readers<T, member_reader> members_;
  std::size_t run_ = 0;
};

}  // namespace stagefuse::detail
