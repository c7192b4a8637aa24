// error: an operator does nothing until it is piped to

#include "fixtures.hpp"

int main() { sf::take(3); }
