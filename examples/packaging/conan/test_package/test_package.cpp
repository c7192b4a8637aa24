#include <stagefuse/stagefuse.hpp>

#include <cstdlib>

int main() { return (stagefuse::range(1, 101) | stagefuse::sum) == 5050 ? EXIT_SUCCESS : EXIT_FAILURE; }
