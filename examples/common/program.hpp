#pragma once

// The part of an example that is not its algorithm: the command line, and reporting failure.

#include <stagefuse/text/parse.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace example {

class usage_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Ask for each option, and then for the paths, which are whatever is left.
class command_line {
 public:
  command_line(int argc, char* argv[]) : words_(argv + 1, argv + argc) {}

  bool flag(const std::string& name) { return std::erase(words_, name) > 0; }

  std::int64_t positive(const std::string& name, std::int64_t fallback) {
    const auto option = std::find(words_.begin(), words_.end(), name);
    if (option == words_.end()) return fallback;
    const auto value =
        option + 1 == words_.end() ? 0 : stagefuse::try_parse<std::int64_t>(option[1]).value_or(0);
    if (value < 1) throw usage_error{name + " needs a whole number, 1 or more"};
    words_.erase(option, option + 2);
    return value;
  }

  const std::vector<std::string>& paths() const {
    for (const std::string& word : words_) {
      if (word.starts_with("--")) throw usage_error{"unexpected option " + word};
    }
    if (words_.empty()) throw usage_error{"expected a file, a folder or a glob"};
    return words_;
  }

 private:
  std::vector<std::string> words_;
};

/// Calls `body`, and returns the program's exit code.
inline int run(const char* name, const std::string& usage, command_line arguments,
               void (*body)(command_line&)) {
  try {
    if (arguments.flag("--help"))
      std::cout << usage;
    else
      body(arguments);
    if (!std::cout.flush()) throw std::runtime_error{"cannot write the output"};
    return EXIT_SUCCESS;
  } catch (const usage_error& misuse) {
    std::cerr << name << ": " << misuse.what() << "\n\n" << usage;
  } catch (const std::exception& failure) {
    std::cerr << name << ": " << failure.what() << '\n';
  }
  return EXIT_FAILURE;
}

}  // namespace example
