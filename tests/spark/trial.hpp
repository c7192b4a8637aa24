#pragma once

// One of Spark's recorded cases, as its stagefuse program sees it: inputs to read, and results to hand in.

#include "support/scratch_folder.hpp"

#include <stagefuse/stagefuse.hpp>

#include <boost/json/value.hpp>

#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace spark {

namespace json = boost::json;
namespace sf = stagefuse;

using int_int = std::pair<int, int>;
using int_string = std::pair<int, std::string>;
using string_int = std::pair<std::string, int>;

/// JSON has no NaN or infinity, so the recording spells them as strings.
json::value number_to_json(double number);

/// A result in the recording's form: tuples, ranges and maps are arrays, and a missing value is null.
template <class T>
json::value to_json(const T& value) {
  if constexpr (std::floating_point<T>) {
    return number_to_json(value);
  } else if constexpr (std::integral<T>) {
    return value;
  } else if constexpr (std::convertible_to<T, std::string_view>) {
    return json::string(std::string_view(value));
  } else if constexpr (requires { value.has_value(); }) {
    return value ? to_json(*value) : json::value();
  } else {
    json::array items;
    if constexpr (std::ranges::range<T>) {
      for (const auto& item : value) items.push_back(to_json(item));
    } else {
      std::apply([&](const auto&... member) { (items.push_back(to_json(member)), ...); }, value);
    }
    return items;
  }
}

class trial {
 public:
  explicit trial(const json::object& recorded);

  sf::dataset<int> ints(std::string_view name = "a") const;
  sf::dataset<double> doubles(std::string_view name = "a") const;
  sf::dataset<std::string> strings(std::string_view name = "a") const;
  sf::dataset<int_int> int_ints(std::string_view name = "a") const;
  sf::dataset<int_string> int_strings(std::string_view name = "a") const;
  sf::dataset<string_int> string_ints(std::string_view name = "a") const;

  /// Where one of the case's files, folders or globs is.
  std::string path(std::string_view relative) const { return folder_.path(relative); }

  /// Hands in the value of the next statement.
  template <class T>
  void yield(const T& result) {
    results_.push_back(to_json(result));
  }

  const json::array& results() const { return results_; }

  sf::context ctx{sf::options{.threads = 2, .parallelism = 2}};  // as Spark's local[2]

 private:
  const json::object* recorded_;
  test::scratch_folder folder_;
  json::array results_;
};

}  // namespace spark
