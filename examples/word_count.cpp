// Word count: one shuffle, whose cached result answers three questions.

#include "common/program.hpp"
#include "common/ranking.hpp"
#include "common/text.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <functional>
#include <iostream>
#include <string_view>
#include <utility>

namespace {

namespace sf = stagefuse;

constexpr auto usage = R"(usage: word_count [--top N] PATH...

Counts the words of UTF-8 text, and lists the N most common (10). A word is a run of letters, with A to Z
in lower case. PATH is a file, a folder or a glob.
)";

void word_count(example::command_line& arguments) {
  const auto top = arguments.positive("--top", 10);
  const auto once = [](std::string_view word) { return std::pair{word, std::int64_t{1}}; };

  const auto counts = sf::textFile(arguments.paths())  //
                      | sf::flatMap(example::words)    //
                      | sf::map(once)                  //
                      | sf::reduceByKey(std::plus{})   //
                      | sf::cache;

  const auto total = counts | sf::values | sf::sum;
  std::cout << total << " words, " << (counts | sf::count) << " different\n";
  for (const auto& [word, count] : counts | sf::takeOrdered(top, example::highest_first))
    std::cout << word << '\t' << count << '\n';
}

}  // namespace

int main(int argc, char* argv[]) { return example::run("word_count", usage, {argc, argv}, word_count); }
