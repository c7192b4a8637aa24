#pragma once

// What the cases share. It is precompiled, so that each costs little more than its own mistake.

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <functional>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sf = stagefuse;

sf::dataset<int> numbers();
sf::dataset<std::pair<int, int>> scores();
sf::dataset<std::pair<std::string, int>> counts();

/// Has neither a hash nor an order, and hides its members, so that none can be derived.
class opaque {
 public:
  explicit opaque(int value) : value_(value) {}
  int value() const { return value_; }

 private:
  int value_;
};

struct borrowed_name {
  std::string_view text;
  int length;
};

void print(const auto& pairs) {
  for (const auto& [key, value] : pairs) std::cout << key << ' ' << value << '\n';
}
