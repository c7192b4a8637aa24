#pragma once

// Tests pass datasets rather than typed pipelines where they can, so that each operator is compiled once.

#include "support/catch.hpp"
#include "support/contexts.hpp"
#include "support/model.hpp"

#include <functional>
#include <vector>

namespace test {

template <class T>
sf::dataset<T> spread(const sf::context& ctx, const std::vector<T>& records, number partitions) {
  return sf::parallelize(ctx, records, partitions);
}

template <class T>
std::vector<T> records_of(const sf::dataset<T>& input) {
  return input | sf::collect;
}

template <class Source, class... Operators>
auto records_of(sf::pipeline<Source, Operators...> input) {
  return records_of(sf::dataset(std::move(input)));
}

template <class Pipeline>
auto partitions_of(Pipeline input) {
  return sf::dataset(std::move(input)) | sf::glom | sf::collect;
}

/// Calls `check(ctx, partitions)` for each number of threads and of partitions.
inline void for_each_layout(const std::function<void(const sf::context&, number)>& check) {
  for (const number threads : thread_counts) {
    const sf::context ctx = make_context({.threads = threads});
    for (const number partitions : partition_counts) {
      CAPTURE(threads, partitions);
      check(ctx, partitions);
    }
  }
}

}  // namespace test
