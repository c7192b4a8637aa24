#include "support/datasets.hpp"
#include "support/scratch_folder.hpp"

#include <memory>

using namespace test;

namespace {

struct person {
  std::string name;
  number age;
};

class no_default {
 public:
  explicit no_default(number value) : value_(value) {}
  number value() const { return value_; }

 private:
  number value_;
};

/// Too long to live inside the string object, so a dangling view of it shows.
std::string long_name(number n) { return std::string(30, 'n') + std::to_string(n); }

}  // namespace

TEST_CASE("views that are kept become strings, which outlive the buffer, the file and the context") {
  std::string text;
  strings words;
  for (number n = 0; n < 200; ++n)
    text += words.emplace_back(n % 2 == 0 ? long_name(n % 6) : "w") + (n % 3 == 0 ? "\n" : " ");
  std::map<std::string, std::string> concatenated;
  for (const std::string& word : words) concatenated[word] += word;

  strings collected;
  sf::dataset<std::string> cached;
  std::vector<std::pair<std::string, std::string>> joined;
  {
    const scratch_folder folder;
    const sf::context ctx = make_context({.tuning = {.read_block_bytes = 16}});
    const auto views = sf::textFile(ctx, folder.write("words", text), 3) | sf::flatMap(sf::tokens);
    collected = views | sf::collect;
    cached = views | sf::cache;
    CHECK((cached | sf::count) == 200);
    joined = views | sf::map([](std::string_view word) { return std::pair{word, word}; }) |
             sf::reduceByKey(std::plus{}) | sf::collect;
  }
  CHECK(collected == words);
  CHECK(records_of(cached) == words);
  CHECK((std::map(joined.begin(), joined.end()) == concatenated));
}

TEST_CASE("views inside tuples, arrays, optionals, vectors and text ranges are owned across a shuffle") {
  const auto nest = [](const std::string& text) {
    const std::string_view view = text;
    return std::tuple{std::array{view}, std::optional(view), std::vector{view, view}, sf::split(view, '-')};
  };
  const auto make_text = [](number n) { return long_name(n) + "-x"; };
  const std::string text = make_text(0);
  using owned = std::tuple<std::array<std::string, 1>, std::optional<std::string>, strings, strings>;
  const owned expected{{text}, text, {text, text}, {long_name(0), "x"}};

  const auto nested = sf::range(make_context(), 0, 3) | sf::map(make_text) | sf::map(nest);
  CHECK(((nested | sf::collect).front() == expected));
  CHECK(((nested | sf::repartition(1) | sf::collect).front() == expected));
}

TEST_CASE("a reference into a temporary record stays valid down the chain") {
  const auto people =
      sf::range(make_context(), 0, 3) | sf::map([](number n) { return person{long_name(n), n}; });
  const strings names{long_name(0), long_name(1), long_name(2)};
  CHECK((people | sf::map(&person::name) | sf::collect) == names);
  CHECK((people | sf::map([](const person& each) -> const std::string& { return each.name; }) |
         sf::collect) == names);

  const auto view_of_name = [](const person& each) { return std::string_view(each.name); };
  const auto keyed = people | sf::keyBy(view_of_name) | sf::collect;
  CHECK(keyed.back().first == names.back());
  CHECK(keyed.back().second.name == names.back());
  CHECK((people | sf::sortBy(view_of_name, std::greater{}) | sf::collect).front().name == names.back());
}

TEST_CASE("bool records are written by many tasks at once") {
  std::vector<bool> flags(10'000);
  for (std::size_t i = 0; i < flags.size(); i += 3) flags[i] = true;
  const auto input = sf::parallelize(make_context({.threads = 8}), flags, 61);
  CHECK((input | sf::collect) == flags);
  CHECK((input | sf::repartition(1) | sf::cache | sf::collect) == flags);
}

TEST_CASE("records that can only be moved pass through datasets and shuffles") {
  const sf::dataset<std::unique_ptr<number>> boxes =
      sf::range(make_context(), 0, 2000) | sf::map([](number n) { return std::make_unique<number>(n); });
  for (int round = 0; round < 2; ++round) {
    numbers values;
    for (const auto& box : boxes | sf::repartition(1) | sf::collect) values.push_back(*box);
    CHECK(values == up_to(2000));
  }
}

TEST_CASE("records need no default constructor") {
  const auto wrapped = sf::range(make_context(), 0, 5) | sf::map([](number n) { return no_default(n); });
  CHECK((wrapped | sf::repartition(1) | sf::cache | sf::collect).back().value() == 4);
  CHECK((wrapped | sf::first).value() == 0);
}
