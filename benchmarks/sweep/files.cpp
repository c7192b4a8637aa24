// The sources, operators and actions that read or write files, all in the working folder.

#include "common/inputs.hpp"
#include "row.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <set>

using namespace sweep;
namespace fs = std::filesystem;

using two_numbers = std::array<number, 2>;

/// Removes a path when it ends, which is after the clock has stopped.
class scratch {
 public:
  scratch(fs::path path, auto make) : path_(std::move(path)) { make(path_); }
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() { fs::remove_all(path_); }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

int checked(int status) {
  if (status < 0) throw std::system_error{errno, std::generic_category()};
  return status;
}

/// Makes a standard descriptor stand for a file, for as long as this lives.
class redirection {
 public:
  redirection(int standard, const fs::path& path) : standard_(standard), saved_(checked(::dup(standard))) {
    const int file = checked(::open(path.c_str(), O_RDWR | O_CREAT, 0600));
    checked(::dup2(file, standard));
    ::close(file);
  }
  redirection(const redirection&) = delete;
  redirection& operator=(const redirection&) = delete;
  ~redirection() {
    ::dup2(saved_, standard_);
    ::close(saved_);
  }

 private:
  int standard_;
  int saved_;
};

/// Of a file, or of a folder's files in order.
summary by_content(const scratch& output) {
  std::set<fs::path> files{output.path()};
  if (fs::is_directory(output.path())) files = {fs::directory_iterator{output.path()}, {}};
  std::uint64_t hash = 1;
  for (const fs::path& file : files) {
    for (const char byte : bench::read_array<char>(file)) hash = hash * 31 + static_cast<unsigned char>(byte);
  }
  return {hash};
}

void write_csv(const fs::path& path, const std::vector<entry>& pairs) {
  std::ofstream file{path};
  for (const auto& [key, value] : pairs) file << key << ',' << value << '\n';
}

void write_keys(const fs::path& path, const std::vector<entry>& pairs) {
  std::ofstream file{path};
  for (const entry& pair : pairs) file << pair.first << '\n';
}

void write_binary(const fs::path& path, const std::vector<entry>& pairs) {
  std::ofstream{path, std::ios::binary}.write(reinterpret_cast<const char*>(pairs.data()),
                                              static_cast<std::streamsize>(pairs.size() * sizeof(entry)));
}

number total_of_lines(const fs::path& path, auto f) {
  auto file = bench::open(path);
  number total = 0;
  for (std::string line; std::getline(file, line);) total += f(line);
  return total;
}

number total_of_binary(const fs::path& path) {
  auto file = bench::open(path);
  std::array<entry, 4096> block;
  number total = 0;
  while (file.read(reinterpret_cast<char*>(block.data()), sizeof block).gcount() > 0)
    total += total_of(std::span{block}.first(static_cast<std::size_t>(file.gcount()) / sizeof(entry)));
  return total;
}

constexpr auto length = [](std::string_view line) { return std::ssize(line); };

void offer_text_sources(row& chosen, const std::vector<entry>& pairs) {
  if (!chosen.is({"textFile", "wholeTextFiles", "standardInput", "csvFile"})) return;
  const scratch input{"input.csv", [&](const fs::path& path) { write_csv(path, pairs); }};
  const fs::path& file = input.path();
  const auto lengths = [&] { return total_of_lines(file, length); };

  chosen.compare(
      "textFile", [&] { return sf::textFile(file, chosen.partitions()) | sf::map(length) | weighed; },
      lengths);
  chosen.compare(
      "standardInput",
      [&] {
        const redirection from_file{STDIN_FILENO, file};
        return sf::standardInput() | sf::map(length) | weighed;
      },
      lengths);
  chosen.compare(
      "wholeTextFiles",
      [&] { return sf::wholeTextFiles(file, chosen.partitions()) | sf::values | sf::map(length) | weighed; },
      [&] { return std::ssize(bench::read_array<char>(file)); });
  chosen.compare(
      "csvFile", [&] { return sf::csvFile<entry>(file, {.header = false}, chosen.partitions()) | weighed; },
      [&] {
        return total_of_lines(file, [](const std::string& line) {
          entry pair;
          const char* end = line.data() + line.size();
          std::from_chars(std::from_chars(line.data(), end, pair.first).ptr + 1, end, pair.second);
          return weight(pair);
        });
      });
}

void offer_binary_sources(row& chosen, const std::vector<entry>& pairs) {
  if (!chosen.is({"binaryRecords", "objectFile"})) return;
  const scratch raw{"input.bin", [&](const fs::path& path) { write_binary(path, pairs); }};
  const scratch objects{"objects",
                        [&](const fs::path& path) { chosen.source(pairs) | sf::saveAsObjectFile(path); }};
  const auto total = [&] { return total_of_binary(raw.path()); };

  chosen.compare(
      "binaryRecords",
      [&] {
        return sf::binaryRecords<two_numbers>(raw.path(), chosen.partitions()) |
               sf::map([](const two_numbers& both) { return total_of(both); }) | weighed;
      },
      total);
  chosen.compare(
      "objectFile", [&] { return sf::objectFile<entry>(objects.path(), chosen.partitions()) | weighed; },
      total);
}

void offer_saves(row& chosen, const std::vector<entry>& pairs) {
  const auto input = chosen.source(pairs);
  const auto saved = [](auto save) { return [save] { return scratch{"output", save}; }; };
  const auto written = [&](auto write) {
    return saved([&pairs, write](const fs::path& path) { write(path, pairs); });
  };

  chosen.compare("saveAsTextFile",
                 saved([&](const fs::path& path) { input | sf::keys | sf::saveAsTextFile(path); }),
                 written(write_keys), by_content);
  chosen.compare("saveAsCsvFile",
                 saved([&](const fs::path& path) { input | sf::saveAsCsvFile(path, {.header = false}); }),
                 written(write_csv), by_content);
  chosen.compare("saveToStandardOutput", saved([&](const fs::path& path) {
                   const redirection to_file{STDOUT_FILENO, path};
                   input | sf::keys | sf::saveToStandardOutput;
                 }),
                 written(write_keys), by_content);
  chosen.compare("saveAsObjectFile", saved([&](const fs::path& path) { input | sf::saveAsObjectFile(path); }),
                 written(write_binary), [](const scratch& output) {
                   const fs::path& path = output.path();
                   return exactly(fs::is_directory(path) ? sf::objectFile<entry>(path) | weighed
                                                         : total_of_binary(path));
                 });
}

void offer_round_trips(row& chosen, const std::vector<entry>& pairs) {
  const auto input = chosen.source(pairs);
  const auto within_scratch = [](auto compute) {
    return [compute] {
      number total = 0;
      const scratch used{"output", [&](const fs::path& path) { total = compute(path); }};
      return total;
    };
  };

  chosen.compare("checkpoint",
                 within_scratch([&](const fs::path& path) { return input | sf::checkpoint(path) | weighed; }),
                 within_scratch([&](const fs::path& path) {
                   write_binary(path, pairs);
                   const int file = checked(::open(path.c_str(), O_RDONLY));
                   checked(::fsync(file));
                   ::close(file);
                   return total_of_binary(path);
                 }));
  chosen.compare(
      "pipe", [&] { return input | sf::keys | sf::pipe({"cat"}) | sf::map(length) | weighed; },
      within_scratch([&](const fs::path& path) {
        std::FILE* program = ::popen(("cat > " + path.string()).c_str(), "w");
        if (program == nullptr) throw std::runtime_error{"cannot run cat"};
        for (const entry& pair : pairs) std::fputs((std::to_string(pair.first) + '\n').c_str(), program);
        checked(::pclose(program));
        return total_of_lines(path, length);
      }));
}

void offer(row& chosen) {
  const auto pairs = chosen.draw_pairs();
  offer_text_sources(chosen, pairs);
  offer_binary_sources(chosen, pairs);
  offer_saves(chosen, pairs);
  offer_round_trips(chosen, pairs);
}

int main(int argc, char* argv[]) { return run(argc, argv, offer); }
