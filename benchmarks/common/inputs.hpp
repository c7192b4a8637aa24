#pragma once

// Loads what harness/generate.py writes.

#include "common/program.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace bench {

template <class Key>
using pairs = std::vector<std::pair<Key, std::int64_t>>;

inline std::ifstream open(const std::filesystem::path& path) {
  std::ifstream file{path, std::ios::binary};
  if (!file) throw std::runtime_error{"cannot open " + path.string()};
  return file;
}

template <class T>
std::vector<T> read_array(const std::filesystem::path& path) {
  auto file = open(path);
  std::vector<T> items(std::filesystem::file_size(path) / sizeof(T));
  file.exceptions(std::ios::failbit);
  file.read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(items.size() * sizeof(T)));
  return items;
}

inline std::vector<std::int64_t> read_integers(const std::filesystem::path& path) {
  const auto stored = read_array<std::uint32_t>(path);
  return {stored.begin(), stored.end()};
}

/// The "left" or "right" side of an input, with each stored key replaced by `key_for(key)`.
template <class Key = std::int64_t, class KeyFor = std::identity>
pairs<Key> read_pairs(const program& self, const std::string& side, KeyFor key_for = {}) {
  const auto keys = read_array<std::uint32_t>(self.input(side + "-keys.u32"));
  const auto values = read_array<std::uint32_t>(self.input(side + "-values.u32"));
  pairs<Key> records;
  records.reserve(keys.size());
  for (std::size_t row = 0; row < keys.size(); ++row)
    records.emplace_back(key_for(keys[row]), values.at(row));
  return records;
}

/// As `run`, for a program that serves both kinds of key. `body` also gets a function from a side's name to
/// its pairs, whose keys are strings if the input has a vocabulary, and integers if not.
int run_on_pairs(int argc, char** argv, const std::vector<std::string>& parameters, auto body) {
  return run(argc, argv, parameters, [&](const program& self) {
    std::ifstream file{self.input("vocabulary.txt")};
    if (!file) return body(self, [&](const std::string& side) { return read_pairs(self, side); });

    const std::vector<std::string> vocabulary(std::istream_iterator<std::string>{file}, {});
    const auto word = [&](std::uint32_t key) { return vocabulary.at(key); };
    body(self, [&](const std::string& side) { return read_pairs<std::string>(self, side, word); });
  });
}

int run_on_pairs(int argc, char** argv, auto body) {
  return run_on_pairs(argc, argv, {"INPUT_FOLDER"}, body);
}

}  // namespace bench
