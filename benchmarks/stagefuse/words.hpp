#pragma once

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

inline auto count_words(stagefuse::context& ctx, const std::string& file) {
  namespace sf = stagefuse;
  const auto once = [](std::string_view word) { return std::pair{word, std::int64_t{1}}; };
  return sf::textFile(ctx, file) | sf::flatMap(sf::tokens) | sf::map(once) | sf::reduceByKey(std::plus{});
}
