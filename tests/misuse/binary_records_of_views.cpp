// error: stagefuse: binaryRecords: the record must be trivially copyable, with no pointer or view in it

#include "fixtures.hpp"

int main() { std::cout << (sf::binaryRecords<borrowed_name>("names") | sf::count); }
