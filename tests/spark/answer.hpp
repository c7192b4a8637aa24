#pragma once

#include "spark/programs.hpp"

#include <boost/json/value.hpp>

#include <optional>
#include <string>

namespace spark {

/// What a program gave, and the work that it took.
struct answer {
  std::optional<std::string> error;  ///< if it failed; the rest then means nothing
  json::value results;
  json::value tasks;            ///< [job][stage]
  json::value shuffle_records;  ///< [job][stage], or null if unknown
  json::value written;          ///< the files in the folder `out`, by name, or null if there is none

  /// Takes over each member that `fields` has.
  void overwrite_with(const json::object& fields);
};

json::value parse_json(std::string_view text);

/// Scala Spark's answer to a recorded case.
answer sparks_answer(const json::object& recorded);

answer our_answer(const json::object& recorded, const program& ours);

/// Where `actual` is not as `expected`, or empty. Unless `ordered`, the records of a result may come in any
/// order.
std::string difference(const answer& actual, const answer& expected, bool ordered);

}  // namespace spark
