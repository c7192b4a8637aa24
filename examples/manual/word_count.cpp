#include <stagefuse/stagefuse.hpp>

#include <functional>
#include <iostream>
#include <string_view>
#include <utility>

namespace sf = stagefuse;

int main(int argc, char* argv[]) {
  auto counts = sf::textFile(argc > 1 ? argv[1] : "*.txt")                           //
                | sf::flatMap(sf::tokens)                                            //
                | sf::map([](std::string_view word) { return std::pair{word, 1}; })  //
                | sf::reduceByKey(std::plus{});
  static_assert(sf::stage_count<decltype(counts)> == 2);

  for (const auto& [word, count] : counts | sf::collect) std::cout << word << ' ' << count << '\n';
}
