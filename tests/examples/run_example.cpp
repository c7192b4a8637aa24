#include "examples/run_example.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>

namespace test {
namespace {

std::string shell_quoted(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string run(const std::string& example, const std::vector<std::string>& arguments, int expected_exit) {
  std::string command = shell_quoted(STAGEFUSE_EXAMPLES_DIR "/" + example);
  for (const std::string& argument : arguments) command += " " + shell_quoted(argument);

  std::FILE* const pipe = ::popen((command + " 2>&1").c_str(), "r");
  REQUIRE(pipe != nullptr);
  std::string output;
  for (int byte = std::fgetc(pipe); byte != EOF; byte = std::fgetc(pipe)) output += static_cast<char>(byte);
  const int status = ::pclose(pipe);

  INFO(command << '\n' << output);
  REQUIRE(WIFEXITED(status));
  REQUIRE(WEXITSTATUS(status) == expected_exit);
  return output;
}

}  // namespace

std::string output_of(const std::string& example, const std::vector<std::string>& arguments) {
  return run(example, arguments, EXIT_SUCCESS);
}

std::string failure_of(const std::string& example, const std::vector<std::string>& arguments) {
  return run(example, arguments, EXIT_FAILURE);
}

std::vector<std::vector<double>> table_under(const std::string& heading, const std::string& text) {
  std::istringstream lines(text);
  std::string line;
  while (std::getline(lines, line) && line != heading) {
  }
  REQUIRE(line == heading);

  std::vector<std::vector<double>> rows;
  while (std::getline(lines, line) && !line.empty()) {
    std::ranges::replace(line, ',', ' ');
    std::istringstream cells(line);
    rows.emplace_back(std::istream_iterator<double>(cells), std::istream_iterator<double>());
  }
  return rows;
}

std::string contents_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  REQUIRE(file.is_open());
  return (std::ostringstream() << file.rdbuf()).str();
}

}  // namespace test
