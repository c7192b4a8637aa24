// error: stagefuse: join: both sides need the same key type; convert one side's keys with map

#include "fixtures.hpp"

int main() {
  for (const auto& [key, both] : counts() | sf::join(scores()) | sf::collect) {
    const auto& [count, score] = both;
    std::cout << key << count << score << '\n';
  }
}
