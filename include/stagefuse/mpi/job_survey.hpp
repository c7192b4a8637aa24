#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <typeinfo>
#include <vector>

#include <stagefuse/core/fingerprint.hpp>
#include <stagefuse/core/plan.hpp>
#include <stagefuse/mpi/placement.hpp>

namespace stagefuse::detail {

/// Hashes of all that ranks must have in common to run a job together: first its code, then the input of each
/// node, and then its sizes, so that the first to differ is the cause. What functions capture cannot be seen.
class job_survey {
 public:
  job_survey(const plan& whole, const layout& result, const char* pipeline_type, std::uint64_t accumulators)
      : whole_(&whole) {
    fingerprint code;
    fingerprint sizes;
    code.write(pipeline_type);
    code.write(result.operators.back().name);
    hashes_.resize(first_input);
    for (const node* each : whole.nodes()) {
      code.write(typeid(*each).name());
      sizes.write(whole.layout_of(*each).partitions);
      fingerprint input;
      each->identify_input(whole, input);
      hashes_.push_back(input.value());
    }
    for (const auto& each : whole.stages()) add_details(each->input, sizes);
    add_details(result, sizes);
    hashes_[0] = code.value();
    hashes_[1] = accumulators;
    hashes_.push_back(sizes.value());
  }

  std::span<const std::byte> bytes() const noexcept { return std::as_bytes(std::span(hashes_)); }

  std::uint64_t summary() const noexcept {
    fingerprint all;
    all.write_bytes(bytes().data(), bytes().size());
    return all.value();
  }

  /// How two ranks differ, given their surveys' bytes; or nothing.
  std::string difference(std::span<const std::byte> one, std::span<const std::byte> other) const {
    const auto found = std::mismatch(one.begin(), one.end(), other.begin(), other.end());
    if (found.first == one.end() && found.second == other.end()) return {};
    const auto index = static_cast<std::size_t>(found.first - one.begin()) / sizeof(std::uint64_t);
    if (index == 0) return "have built different jobs; every rank must run the same program";
    if (index == 1) return "have made different numbers of accumulators; every rank must make the same ones";
    if (index - first_input >= whole_->nodes().size())
      return "have built different jobs: their partition counts or operators' arguments differ";
    const layout& source = whole_->layout_of(*whole_->nodes()[index - first_input]);
    return message({"see different inputs at ", mention(source.operators.back(), true),
                    "; files must be on a shared file system, and a range must be the same on every rank"});
  }

 private:
  static constexpr std::size_t first_input = 2;

  static void add_details(const layout& shape, fingerprint& print) {
    for (const operator_report& each : shape.operators) print.write(std::tie(each.name, each.detail));
  }

  const plan* whole_;
  std::vector<std::uint64_t> hashes_;
};

}  // namespace stagefuse::detail
