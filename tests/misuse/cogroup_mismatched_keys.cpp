// error: stagefuse: cogroup: every side needs the same key type; convert the keys with map

#include "fixtures.hpp"

int main() { std::cout << (scores() | sf::cogroup(scores(), counts()) | sf::count); }
