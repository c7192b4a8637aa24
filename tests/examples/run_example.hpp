#pragma once

// Runs the built examples as a user would.

#include "support/catch.hpp"

#include <string>
#include <vector>

namespace test {

/// What the example prints, having checked that it succeeded.
std::string output_of(const std::string& example, const std::vector<std::string>& arguments);

/// What the example prints, having checked that it failed without crashing.
std::string failure_of(const std::string& example, const std::vector<std::string>& arguments);

/// The rows of numbers that follow the line `heading`, up to an empty line or the end.
std::vector<std::vector<double>> table_under(const std::string& heading, const std::string& text);

std::string contents_of(const std::string& path);

}  // namespace test
