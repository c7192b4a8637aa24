// Writes the demo's synthetic files into a folder, for the births workload when the real ones are absent.

#include "births/synthetic.hpp"

#include <cstdlib>
#include <iostream>

int main(int argc, char* argv[]) {
  if (argc != 2) {
    std::cerr << "usage: synthetic_names FOLDER\n";
    return EXIT_FAILURE;
  }
  births::write_synthetic_files(argv[1]);
}
