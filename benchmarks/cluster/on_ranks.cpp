// Linked into a benchmark program, this spreads its default context over the ranks. Only rank 0 prints.

#include <stagefuse/mpi.hpp>

#include <iostream>

namespace {

[[maybe_unused]] const bool is_installed =
    []() noexcept {  // NOLINT(bugprone-exception-escape): it ends the run
      const std::ios::Init streams;
      stagefuse::default_context() = stagefuse::mpi::make_context();
      if (stagefuse::default_context().rank() != 0) std::cout.setstate(std::ios::failbit);
      return true;
    }();

}  // namespace
