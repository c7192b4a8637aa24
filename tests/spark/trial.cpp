#include "spark/trial.hpp"

#include <cmath>

namespace spark {
namespace {

void read(const json::value& from, int& into) { into = from.to_number<int>(); }
void read(const json::value& from, std::string& into) { into = from.as_string(); }

void read(const json::value& from, double& into) {
  into = from.is_string() ? sf::parse<double>(from.as_string()) : from.to_number<double>();
}

template <class K, class V>
void read(const json::value& from, std::pair<K, V>& into) {
  read(from.at(0), into.first);
  read(from.at(1), into.second);
}

template <class T>
sf::dataset<T> input(const sf::context& ctx, const json::object& recorded, std::string_view name) {
  const json::value& given = recorded.at("inputs").at(name);
  std::vector<T> records;
  for (const json::value& record : given.at("data").as_array()) read(record, records.emplace_back());
  return sf::parallelize(ctx, std::move(records), given.at("partitions").as_int64());
}

std::string bytes_of(const json::value& contents) {
  if (contents.is_string()) return std::string(contents.as_string());
  const std::string hex(contents.at("hex").as_string());
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return bytes;
}

/// The recording gives a compressed file's text.
std::string gzipped(std::string_view text) {
  std::string bytes;
  const auto take = [&](std::string_view some) { bytes += some; };
  sf::detail::output out(take,
                         make_codec(sf::compression::gzip, sf::detail::direction::write, "a case's file"));
  out.write(text);
  out.finish();
  return bytes;
}

}  // namespace

json::value number_to_json(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  return number;
}

trial::trial(const json::object& recorded) : recorded_(&recorded) {
  if (!recorded.contains("files")) return;
  for (const auto& [name, contents] : recorded.at("files").as_object())
    folder_.write(name, name.ends_with(".gz") ? gzipped(bytes_of(contents)) : bytes_of(contents));
}

sf::dataset<int> trial::ints(std::string_view name) const { return input<int>(ctx, *recorded_, name); }

sf::dataset<double> trial::doubles(std::string_view name) const {
  return input<double>(ctx, *recorded_, name);
}

sf::dataset<std::string> trial::strings(std::string_view name) const {
  return input<std::string>(ctx, *recorded_, name);
}

sf::dataset<int_int> trial::int_ints(std::string_view name) const {
  return input<int_int>(ctx, *recorded_, name);
}

sf::dataset<int_string> trial::int_strings(std::string_view name) const {
  return input<int_string>(ctx, *recorded_, name);
}

sf::dataset<string_int> trial::string_ints(std::string_view name) const {
  return input<string_int>(ctx, *recorded_, name);
}

}  // namespace spark
