// Random pipelines, each built twice: on datasets, and on plain vectors. Hash order is not promised, so the
// model knows a result only as a multiset; the order must then be the same on any number of threads.

#include "support/datasets.hpp"

#include <set>

using namespace test;

namespace {

// The model's keys are numbers. Each of these spells them as another type, and reads them back.

struct integer_keys {
  static number spell(number key) { return key; }
  static number read(number key) { return key; }
};

/// Of lengths on both sides of 15 bytes.
struct text_keys {
  static std::string spell(number key) {
    return std::to_string(key).append(static_cast<std::size_t>(key % 23), '\0');
  }
  static number read(const std::string& key) { return std::stoll(key); }
};

/// Small enough that sums cannot overflow, and that records repeat.
number blend(number a, number b) { return (3 * a + b) % 11; }

struct modular_sum {
  number operator()(number a, number b) const { return (a + b) % 11; }
};

entries where(entries records, const std::function<bool(const entry&)>& keep) {
  std::erase_if(records, std::not_fn(keep));
  return records;
}

bool has(const entries& records, const entry& wanted) { return std::ranges::count(records, wanted) > 0; }

bool has_key(const entries& records, number key) {
  return std::ranges::count(records, key, &entry::first) > 0;
}

entries without_repeats(const entries& records) {
  const std::set<entry> different(records.begin(), records.end());
  return {different.begin(), different.end()};
}

entries left_joined(const entries& left, const entries& right) {
  entries result;
  for (const auto& [key, value] : left) {
    if (!has_key(right, key)) result.emplace_back(key, value);
    for (const entry& partner : right) {
      if (partner.first == key) result.emplace_back(key, blend(value, partner.second));
    }
  }
  return result;
}

template <class Keys>
class pipeline_maker {
  using key_type = decltype(Keys::spell(0));
  using record = std::pair<key_type, number>;
  using pairs = sf::dataset<record>;

 public:
  struct twin {
    entries run() const {
      entries result;
      for (const record& each : records_of(real)) result.push_back(read(each));
      return result;
    }

    pairs real;
    entries model;
  };

  pipeline_maker(sf::context ctx, std::uint64_t seed) : ctx_(std::move(ctx)), random_(seed) {}

  /// Each step reads any earlier ones, so lineages branch and meet again.
  std::vector<twin> make() {
    std::vector<twin> made{source(), source()};
    for (int i = 0; i < 10; ++i) {
      const twin input = random_.below(3) == 0 ? random_.pick(made) : made.back();
      const twin other = random_.pick(made);
      twin next = random_.below(3) == 0 ? combine(input, other) : transform(input);
      if (next.model.size() <= 1500) made.push_back(std::move(next));
    }
    return made;
  }

 private:
  static record spell(const entry& each) { return {Keys::spell(each.first), each.second}; }
  static entry read(const record& each) { return {Keys::read(each.first), each.second}; }
  static number parity(const key_type& key) { return Keys::read(key) % 2; }

  number count() { return random_.pick(std::array{1, 2, 3, 3, 3, 17}); }

  twin source() {
    entries records(random_.pick(std::array{0U, 1U, 10U, 100U, 300U, 300U}));
    const number keys = random_.pick(std::array{3, 40, 400});
    for (entry& each : records) each = {random_.below(keys), random_.below(11)};
    std::vector<record> spelled;
    std::ranges::transform(records, std::back_inserter(spelled), spell);
    return {spread(ctx_, spelled, count()), records};
  }

  twin transform(const twin& input) {
    const pairs& real = input.real;
    entries model = input.model;
    const number n = count();
    switch (random_.below(12)) {
      case 0: {
        const auto rekey = [n](const entry& each) {
          return entry{each.first / n + each.second, each.second};
        };
        std::ranges::transform(model, model.begin(), rekey);
        return {real | sf::map([rekey](const record& each) { return spell(rekey(read(each))); }), model};
      }
      case 1: {
        const auto keep = [n](const entry& each) { return (each.first + each.second) % (n + 1) != 0; };
        return {real | sf::filter([keep](const record& each) { return keep(read(each)); }),
                where(model, keep)};
      }
      case 2:
        for (const auto& [key, value] : input.model) model.emplace_back(key, value / 2);
        return {real | sf::flatMapValues([](number value) { return std::array{value, value / 2}; }), model};
      case 3:
        return {real | sf::reduceByKey(modular_sum{}), reduced(model, modular_sum{})};
      case 4:
        return {real | sf::reduceByKey(modular_sum{}, n), reduced(model, modular_sum{})};
      case 5:
        return {real | sf::groupByKey | sf::flatMapValues(std::identity{}), model};
      case 6:
        return {n == 1 ? real | sf::distinct : real | sf::distinct(n), without_repeats(model)};
      case 7:
        return {real | sf::partitionBy(n), model};
      case 8:
        return {real | sf::partitionBy(custom_), model};
      case 9:
        return {real | sf::sortByKey(n), model};
      case 10:
        return {real | sf::coalesce(n), model};
      default:
        return {real | sf::cache, model};
    }
  }

  twin combine(const twin& left, const twin& right) {
    const auto in_right = [&](const entry& each) { return has(right.model, each); };
    const auto merge = [](number a, std::optional<number> b) { return b ? blend(a, *b) : a; };
    switch (random_.below(6)) {
      case 0:
      case 1:
        return {left.real | sf::unionAll(right.real), flattened(std::vector{left.model, right.model})};
      case 2:
        return {left.real | sf::leftOuterJoin(right.real) | sf::mapValues(merge),
                left_joined(left.model, right.model)};
      case 3:
        return {left.real | sf::intersection(right.real), without_repeats(where(left.model, in_right))};
      case 4:
        return {left.real | sf::subtract(right.real), where(left.model, std::not_fn(in_right))};
      default:
        return {left.real | sf::subtractByKey(right.real),
                where(left.model, [&](const entry& each) { return !has_key(right.model, each.first); })};
    }
  }

  sf::context ctx_;
  dice random_;
  sf::custom_partitioner<number (*)(const key_type&)> custom_{3, parity};
};

template <class Keys>
void check_random_pipelines(std::uint64_t first_seed) {
  // Ranks that must take turns on a few cores are slow to meet, and each seed is dozens of stages.
  const std::uint64_t seeds = over_all_ranks(1) == 1 ? 150 : 12;
  for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    std::vector<std::vector<entries>> orders;
    for (const number threads : thread_counts) {
      CAPTURE(seed, threads);
      const sf::context ctx =
          make_context({.threads = threads, .tuning = {.combine_keys = seed % 2 == 0 ? 0 : 8}});
      const auto steps = pipeline_maker<Keys>(ctx, seed).make();
      // One partition of the last step first, so that caches are found empty, part filled and full.
      REQUIRE((steps.back().real | sf::isEmpty) == steps.back().model.empty());
      std::vector<entries>& results = orders.emplace_back();
      for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
        REQUIRE(sorted(results.emplace_back(step->run())) == sorted(step->model));
      }
      REQUIRE(results == orders.front());
    }
  }
}

}  // namespace

TEST_CASE("random pipelines over integer keys match a serial model") {
  check_random_pipelines<integer_keys>(0);
}

TEST_CASE("random pipelines over text keys match a serial model") { check_random_pipelines<text_keys>(1000); }
