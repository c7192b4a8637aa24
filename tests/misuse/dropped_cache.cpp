// error: a pipeline does nothing until it is given an action, such as collect

#include "fixtures.hpp"

int main() { numbers() | sf::cache; }
