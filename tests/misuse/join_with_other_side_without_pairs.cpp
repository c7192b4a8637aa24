// error: stagefuse: broadcastJoin: needs std::pair records; first map each

#include "fixtures.hpp"

int main() { print(scores() | sf::broadcastJoin(numbers()) | sf::collect); }
