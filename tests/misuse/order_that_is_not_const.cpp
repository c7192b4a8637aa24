// error: stagefuse: min: the key needs an order; give it operator< (const), or pass a comparator

#include "fixtures.hpp"

struct errand {
  int number;
  int priority;

  // NOLINTNEXTLINE(readability-make-member-function-const): that is the mistake
  bool operator<(const errand& other) { return priority < other.priority; }
};

int main() {
  const errand next = std::vector<errand>{{1, 9}, {2, 1}} | sf::min;
  std::cout << next.number;
}
