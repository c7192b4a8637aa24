#pragma once

// Each of Spark's recorded pipelines, written for stagefuse.
//
// Every lambda has a type of its own, and so compiles its operator again. To keep the build short, programs
// pass function pointers (hence `+[]`) and go through `dataset` before a shuffle.

#include "spark/trial.hpp"

#include <functional>
#include <numeric>
#include <vector>

namespace spark {

struct program {
  std::string_view id;
  void (*run)(trial&);
};

std::vector<program> narrow_programs();
std::vector<program> wide_programs();
std::vector<program> action_programs();
std::vector<program> file_programs();

inline int plus(int x, int y) { return x + y; }

inline std::vector<int> upto(int end) {
  std::vector<int> numbers(static_cast<std::size_t>(end));
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Counts the records that pass through it.
template <class T>
auto ticking(const sf::dataset<T>& input, const sf::accumulator<int>& counter) {
  return input | sf::map([counter](const T& record) {
           counter.add(1);
           return record;
         });
}

}  // namespace spark
