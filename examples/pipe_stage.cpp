// One fused stage, from standard input to standard output, for Spark's `rdd.pipe`. pipe_job.py runs it there.

#include "common/program.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace {

namespace sf = stagefuse;

constexpr auto usage = R"(usage: pipe_stage [--least N]

Prints each word of standard input that has at least N bytes (12), with A to Z in lower case, as it arrives.
)";

std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

void long_words(example::command_line& arguments) {
  const std::int64_t least = arguments.positive("--least", 12);
  const auto is_long = [least](std::string_view word) { return std::ssize(word) >= least; };
  sf::standardInput() | sf::flatMap(sf::tokens) | sf::filter(is_long) | sf::map(lower_case) |
      sf::saveToStandardOutput;
}

}  // namespace

int main(int argc, char* argv[]) { return example::run("pipe_stage", usage, {argc, argv}, long_words); }
