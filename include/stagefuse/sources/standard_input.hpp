#pragma once

#include <memory>
#include <optional>
#include <source_location>
#include <vector>

#include <stagefuse/sources/text_file.hpp>

namespace stagefuse {
namespace detail {

class standard_input_source final : public text_file_source {
 public:
  using text_file_source::text_file_source;

 private:
  std::vector<listed_file> list() const override {
    return {{.path = "standard input", .is_stream = true, .is_standard_input = true}};
  }
};

}  // namespace detail

/// The lines of standard input, as `textFile` would give them, in one partition and as they arrive. They can
/// be read once: add `| cache` to use them twice.
inline auto standardInput(const context& ctx = default_context(),
                          std::source_location where = std::source_location::current()) {
  return pipeline<detail::text_file_source>(std::make_shared<detail::standard_input_source>(
      ctx.state(), detail::origin{"standardInput", where}, "standard input", std::nullopt,
      detail::file_cutting::anywhere));
}

}  // namespace stagefuse
