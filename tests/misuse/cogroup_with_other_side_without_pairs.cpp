// error: stagefuse: cogroup: needs std::pair records on every side; first map each

#include "fixtures.hpp"

int main() { print(scores() | sf::cogroup(numbers()) | sf::collect); }
