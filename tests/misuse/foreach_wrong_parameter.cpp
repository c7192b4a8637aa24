// error: stagefuse: foreach: the function cannot take the record; give it one parameter of the record's
// error: type

#include "fixtures.hpp"

int main() {
  counts() | sf::foreach ([](double) {});
}
