// stored/version-1 stands for the files that users have. It must never be written again: if these tests fail,
// the format has changed, and needs a new version.

#include "memory/spill_checks.hpp"

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

using namespace test;

namespace {

class money {
 public:
  explicit money(std::int32_t cents) : cents_(cents) {}

  std::int32_t cents() const { return cents_; }
  bool operator==(const money&) const = default;

 private:
  std::int32_t cents_;
};

}  // namespace

template <>
struct stagefuse::serializer<money> {
  static void write(auto& out, const money& value) { out.write(value.cents()); }
  static money read(stagefuse::byte_reader& in) { return money{in.read<std::int32_t>()}; }
};

namespace {

enum class suit : std::uint8_t { clubs, hearts = 200 };

struct unpadded {
  std::int32_t whole;
  float fraction;

  bool operator==(const unpadded&) const = default;
};

struct padded {
  std::uint8_t small;
  std::int64_t large;

  bool operator==(const padded&) const = default;
};

using scalars =
    std::tuple<bool, std::int16_t, std::uint64_t, double, suit, std::chrono::duration<std::int64_t>>;
using everything =
    std::tuple<scalars, std::pair<unpadded, padded>, std::string, std::optional<std::string>,
               std::array<std::uint16_t, 3>, std::array<std::string, 2>, std::vector<std::uint8_t>,
               std::vector<bool>, std::vector<strings>, std::tuple<>, money>;

/// Its text and its flat vector have `length` elements.
everything sample(std::uint8_t seed, std::size_t length) {
  const bool odd = seed % 2 == 1;
  return {{odd, static_cast<std::int16_t>(-seed), 0xfedc'ba98'7654'3210 + seed, 0.25 * seed,
           odd ? suit::hearts : suit::clubs, std::chrono::seconds(seed)},
          {{-70'000, 1.5F}, {seed, -5'000'000'000}},
          std::string(length, 't'),
          odd ? std::optional<std::string>("present") : std::nullopt,
          {1, 2, seed},
          {"", std::string("a\0b", 3)},
          std::vector<std::uint8_t>(length, seed),
          {true, false, odd},
          {{}, {"x", "yz"}},
          std::tuple<>(),
          money{100 * seed}};
}

using block = std::vector<everything>;

/// Three partitions: of one block, of none, and of two.
std::vector<std::vector<block>> stored_partitions() {
  return {{{sample(1, 0), sample(2, 3)}}, {}, {{sample(3, 254)}, {sample(4, 255)}}};
}

constexpr std::uint64_t stored_fingerprint = 0x0123'4567'89ab'cdef;
constexpr const char* stored_file = STAGEFUSE_STORED_DIR "/version-1";

std::vector<block> blocks_in(const sf::detail::bucket& partition) {
  std::vector<block> blocks;
  for (const sf::detail::page& page : partition.pages) {
    std::vector<std::byte> bytes(page.size);
    page.copy_to(bytes.data());
    block& records = blocks.emplace_back();
    for (sf::byte_reader in(bytes.data()); in.position() < bytes.data() + bytes.size();)
      records.push_back(in.read<everything>());
  }
  return blocks;
}

}  // namespace

TEST_CASE("a stored file of version 1 reads back") {
  const sf::detail::object_file file(stored_file, "the sample");
  CHECK(file.index().type == sf::detail::type_signature<everything>());
  CHECK(file.index().fingerprint == stored_fingerprint);
  REQUIRE(file.index().partitions.size() == 3);
  CHECK((std::vector{blocks_in(file.partition(0)), blocks_in(file.partition(1)),
                     blocks_in(file.partition(2))} == stored_partitions()));
}

TEST_CASE("the same records are still written as the same bytes") {
  const scratch_folder folder;
  sf::detail::object_file file(folder.path("new"), "the sample", std::in_place);
  sf::detail::object_index index{sf::detail::type_signature<everything>(), stored_fingerprint, {}};
  for (const std::vector<block>& partition : stored_partitions()) {
    auto& listed = index.partitions.emplace_back();
    for (const block& records : partition) {
      sf::detail::object_writer<everything> writer(file);
      for (const everything& each : records) writer.write(each);
      listed.push_back(writer.finish().at(0));
    }
  }
  file.finish(std::move(index));
  CHECK((contents_of(folder.path("new")) == contents_of(stored_file)));
}

TEST_CASE("a file that is newer, foreign or cut short is refused with the reason") {
  const scratch_folder folder;
  const auto open = [&](const std::string& bytes) {
    return sf::detail::object_file(folder.write("changed", bytes), "the sample").index();
  };
  const std::string whole = contents_of(stored_file);
  CHECK_FAILS(sf::io_error, "the sample has format version 2", open(std::string(whole).replace(8, 1, "\2")));
  CHECK_FAILS(sf::io_error, "not a stagefuse object file", open(std::string(100, 'x')));
  CHECK_FAILS(sf::io_error, "not a stagefuse object file", open(""));
  CHECK_FAILS(sf::io_error, "cut short", open(whole.substr(0, whole.size() - 1)));
}
