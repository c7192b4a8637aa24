#pragma once

// The frame of a benchmark program: its command line, its clock, and the lines that the harness reads.

#include "common/peak_memory.hpp"

#include <chrono>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

/// Makes the compiler compute a value that nothing reads.
void keep(const auto& value) { asm volatile("" : : "r"(&value) : "memory"); }

class stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class program {
 public:
  program(std::span<char*> words, const std::vector<std::string>& parameters) {
    if (words.size() != parameters.size() + 2) {
      std::string usage = std::string{"usage: "} + words.front();
      for (const auto& parameter : parameters) usage += " " + parameter;
      throw std::invalid_argument{usage + " REPEATS"};
    }
    arguments_.assign(words.begin() + 1, words.end() - 1);
    repeats_ = std::stoi(words.back());
  }

  const std::string& argument(std::size_t index) const { return arguments_.at(index); }
  const std::string& input_folder() const { return arguments_.back(); }
  std::string input(const std::string& name) const { return input_folder() + "/" + name; }

  /// Times `compute`. Its result is turned into an answer, and destroyed, after the clock has stopped.
  /// `figures(result, seconds)` gives more `NAME NUMBER` pairs for the run's line.
  void measure(auto compute, auto answer, auto figures) const {
    const peak_memory peak;
    std::cout << "ready\n" << std::flush;
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      const stopwatch clock;
      const auto result = compute();
      keep(result);
      const double seconds = clock.seconds();
      std::cout << "seconds " << seconds;
      // Later runs reuse memory that the first has left to the allocator.
      if (repeat == 0) std::cout << " peak_bytes " << peak.bytes();
      std::cout << ' ' << figures(result, seconds) << '\n' << std::flush;
      if (repeat == 0) std::cout << "answer " << answer(result) << '\n' << std::flush;
    }
  }

  void measure(auto compute, auto answer) const {
    measure(compute, answer, [](const auto&, double) { return ""; });
  }

 private:
  std::vector<std::string> arguments_;
  int repeats_ = 0;
};

/// Calls `body`, and reports what it throws.
int exit_status_of(auto body) {
  try {
    body();
    return EXIT_SUCCESS;
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return EXIT_FAILURE;
  }
}

/// The whole of a `main`: calls `body` with the `program`.
int run(int argc, char** argv, const std::vector<std::string>& parameters, auto body) {
  return exit_status_of([&] { body(program{{argv, argv + argc}, parameters}); });
}

int run(int argc, char** argv, auto body) { return run(argc, argv, {"INPUT_FOLDER"}, body); }

}  // namespace bench
