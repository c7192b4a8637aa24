#pragma once

// Parquet stores only the leaves of a record, each as a column. Two numbers go with every entry of a column:
// its definition level, which counts the optional and repeated fields above it that are present; and its
// repetition level, which is the depth of the list that it continues, or 0 if it starts a row.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/schema.h>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/named_members.hpp>
#include <stagefuse/parquet/failure.hpp>

namespace stagefuse::detail {

/// A place in the schema of a row group. It must not outlive the group or the path.
class parquet_field {
 public:
  /// The whole row. Each column that is opened adds its stored size to `bytes_read`.
  parquet_field(std::string_view path, parquet::RowGroupReader& group, std::int64_t& bytes_read)
      : path_(path),
        group_(&group),
        bytes_read_(&bytes_read),
        node_(group.metadata()->schema()->group_node()) {}

  std::string_view path() const noexcept { return path_; }
  /// The least definition level at which this is not null.
  int defined_at() const noexcept { return defined_at_; }
  /// How many lists this is in.
  int list_depth() const noexcept { return list_depth_; }

  /// The field with exactly that name, or else the one whose name is the same but for its spelling.
  STAGEFUSE_COLD parquet_field member(std::string_view name) const {
    if (is_list() || !node_->is_group()) refuse_type("a struct");
    std::string known;
    std::vector<int> exact;
    std::vector<int> similar;
    for (int index = 0; index < children().field_count(); ++index) {
      const std::string& candidate = children().field(index)->name();
      if (same_name(candidate, name)) (candidate == name ? exact : similar).push_back(index);
      known += (index == 0 ? "" : ", ") + quote(candidate);
    }
    const std::vector<int>& matches = exact.empty() ? similar : exact;
    if (matches.size() != 1)
      refuse({"has ", matches.empty() ? "no" : "more than one", " column ", quote(name), " among ", known});
    return child(matches.front());
  }

  /// The elements of a list, by the rules of the format's LogicalTypes.md, which admit older layouts. A map
  /// is a list of `key` and `value`.
  STAGEFUSE_COLD parquet_field element() const {
    if (!is_list()) refuse_type("a list");
    if (repeats_) {
      parquet_field each = *this;
      each.repeats_ = false;
      ++each.defined_at_;
      ++each.list_depth_;
      return each;
    }
    const parquet_field entry = child(0).element();
    const std::string& name = entry.node_->name();
    const bool only_wraps = entry.node_->is_group() && entry.children().field_count() == 1 &&
                            !entry.children().field(0)->is_repeated() && name != "array" &&
                            name != node_->name() + "_tuple";
    return only_wraps ? entry.child(0) : entry;
  }

  /// `wanted` describes the member, in case this is not a leaf.
  STAGEFUSE_COLD std::shared_ptr<parquet::ColumnReader> open_column(std::string_view wanted) const {
    if (repeats_ || node_->is_group()) refuse_type(wanted);
    return reading_parquet(path_, [&] {
      const int index = group_->metadata()->schema()->ColumnIndex(*node_);
      std::shared_ptr<parquet::ColumnReader> column = group_->Column(index);
      *bytes_read_ += group_->metadata()->ColumnChunk(index)->total_compressed_size();
      return column;
    });
  }

  [[noreturn]] STAGEFUSE_COLD void refuse(std::initializer_list<message_part> reason) const {
    const std::string column =
        node_->parent() ? "column " + quote(node_->path()->ToDotString()) + " of " : "";
    fail<parse_error>({"parquetFile: ", column, quote(path_), " ", message(reason)});
  }

  [[noreturn]] STAGEFUSE_COLD void refuse_type(std::string_view wanted) const {
    refuse({"holds ", stored_type(), ", which cannot be read as ", wanted});
  }

  [[noreturn]] STAGEFUSE_COLD void refuse_null() const {
    refuse({"holds a null; make its member a std::optional"});
  }

 private:
  const parquet::schema::GroupNode& children() const noexcept {
    return static_cast<const parquet::schema::GroupNode&>(*node_);
  }

  parquet_field child(int index) const {
    parquet_field inner = *this;
    inner.node_ = children().field(index).get();
    inner.repeats_ = inner.node_->is_repeated();
    inner.defined_at_ += inner.node_->is_optional() ? 1 : 0;
    return inner;
  }

  bool is_list() const {
    if (repeats_) return true;
    const parquet::LogicalType& type = *node_->logical_type();
    return (type.is_list() || type.is_map()) && node_->is_group() && children().field_count() == 1 &&
           children().field(0)->is_repeated();
  }

  std::string stored_type() const {
    if (is_list()) return "lists";
    if (node_->is_group()) return "structs";
    if (!node_->logical_type()->is_none()) return node_->logical_type()->ToString();
    return parquet::TypeToString(static_cast<const parquet::schema::PrimitiveNode&>(*node_).physical_type());
  }

  std::string_view path_;
  parquet::RowGroupReader* group_;
  std::int64_t* bytes_read_;
  const parquet::schema::Node* node_;
  bool repeats_ = false;  // a repeated node stands both for a list and, with this false, for its elements
  int defined_at_ = 0;
  int list_depth_ = 0;
};

}  // namespace stagefuse::detail
