// error: stagefuse: distinct: the key needs a hash and ==; give it both (for a struct with its own ==:
// error: template <> struct std::hash<Key> : stagefuse::memberwise_hash {};)

#include "fixtures.hpp"

struct point {
  int x;
  int y;
  bool operator==(const point&) const = default;
};

int main() {
  for (const auto [x, y] : std::vector<point>{{1, 2}} | sf::distinct | sf::collect) std::cout << x << y;
}
