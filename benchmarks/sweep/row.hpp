#pragma once

// One row of the sweep: an operator beside a plain serial program, on an input that the command line
// describes.

#include "common/peak_memory.hpp"
#include "common/program.hpp"
#include "records.hpp"

#include <stagefuse/stagefuse.hpp>

#include <iostream>
#include <optional>
#include <span>

namespace sf = stagefuse;

namespace sweep {

/// What two results must share: the hash exactly, and the amount to within the slack.
struct summary {
  std::uint64_t hash = 0;
  double amount = 0;
  double slack = 0;
};

inline constexpr auto exactly = [](const auto& result) { return summary{digest(result)}; };

inline constexpr auto in_any_order = [](const auto& records) {
  return summary{bench::total(records, [](const auto& record) { return digest(record); })};
};

inline constexpr auto but_for_rounding = [](double result) {
  return summary{0, result, 1e-9 * std::abs(result)};
};

/// For the size of a random sample: six standard deviations of the difference between two.
inline constexpr auto but_for_chance = [](number size) {
  return summary{0, static_cast<double>(size), 6 * std::sqrt(2 * static_cast<double>(size))};
};

class row {
 public:
  explicit row(std::span<char*> words) {
    if (words.size() != 7) {
      throw std::invalid_argument{std::string{"usage: "} + words[0] +
                                  " OPERATOR RECORDS SPREAD PARTITIONS|0 vector|dataset|cached SEED"};
    }
    name_ = words[1];
    records_ = sf::parse<number>(words[2]);
    spread_ = words[3];
    if (const auto count = sf::parse<number>(words[4]); count != 0) partitions_ = count;
    input_ = words[5];
    random_.seed(sf::parse<std::uint64_t>(words[6]));
  }

  bool is(std::initializer_list<std::string_view> names) const {
    return std::ranges::count(names, name_) != 0;
  }
  number records() const { return records_; }
  std::optional<number> partitions() const { return partitions_; }
  const std::string& input() const { return input_; }

  template <class Key = integer, class Value = integer>
  auto draw_pairs() {
    return with_values<Key, Value>(draw_keys(spread_, records_, random_), random_);
  }

  /// The other side of a join: a tenth as many pairs, with unique keys, half of which the first side can
  /// have.
  template <class Key = integer, class Value = integer>
  auto draw_other() {
    const number keys = possible_keys(records_);
    return with_values<Key, Value>(shuffled(keys / 2, keys, random_), random_);
  }

  /// A source that borrows the records, in this row's number of partitions.
  auto source(const auto& records) const { return sf::parallelize(std::span{records}, partitions_); }

  /// If this is the row for `name`, times both programs, and throws unless their results agree.
  template <class Summarise = decltype(exactly)>
  void compare(std::string_view name, auto ours, auto serial, Summarise summarise = {}) {
    if (name == name_) report(trial_of(ours, summarise), trial_of(serial, summarise));
  }

  void require_compared() const {
    if (!compared_) throw std::invalid_argument{"this program has no operator called " + name_};
  }

 private:
  struct outcome {
    double seconds = 0;
    std::int64_t peak_bytes = 0;
    summary result;
  };

  /// Runs once. Only if it is given a gauge does it fill in more than the seconds.
  using trial = std::function<outcome(const bench::peak_memory*)>;

  static trial trial_of(auto& compute, auto& summarise) {
    return [&](const bench::peak_memory* gauge) {
      const bench::stopwatch clock;
      const auto result = compute();
      bench::keep(result);
      const double seconds = clock.seconds();
      return gauge != nullptr ? outcome{seconds, gauge->bytes(), summarise(result)} : outcome{seconds, 0, {}};
    };
  }

  /// Fresh memory can slow several runs in a row, so this goes on until a time comes close to the best.
  static outcome best_of(const trial& run) {
    constexpr int least_runs = 5;
    constexpr double least_seconds = 0.03;
    constexpr double most_seconds = 1;
    constexpr double close = 0.1;
    const bench::peak_memory gauge;
    outcome best = run(&gauge);
    const bench::stopwatch clock;
    bool settled = false;
    for (int runs = 2; clock.seconds() < (settled ? least_seconds : most_seconds); ++runs) {
      const double seconds = run(nullptr).seconds;
      settled = runs >= least_runs && std::abs(seconds - best.seconds) < close * best.seconds;
      best.seconds = std::min(best.seconds, seconds);
    }
    return best;
  }

  void report(const trial& run_ours, const trial& run_serial) {
    const outcome ours = best_of(run_ours);
    const outcome serial = best_of(run_serial);
    const bool close = std::abs(ours.result.amount - serial.result.amount) <= serial.result.slack;
    if (ours.result.hash != serial.result.hash || !close)
      throw std::runtime_error{name_ + " and the serial program give different results"};
    std::cout << "stagefuse " << ours.seconds << ' ' << ours.peak_bytes << "\nloop " << serial.seconds << ' '
              << serial.peak_bytes << '\n';
    compared_ = true;
  }

  std::string name_;
  number records_ = 0;
  std::string spread_;
  std::optional<number> partitions_;
  std::string input_;
  std::mt19937_64 random_;
  bool compared_ = false;
};

/// The whole of a `main`: `offer` calls `compare` for each operator that it knows.
inline int run(int argc, char** argv, void (*offer)(row&)) {
  return bench::exit_status_of([&] {
    row chosen{{argv, argv + argc}};
    offer(chosen);
    chosen.require_compared();
  });
}

/// The sum of the numbers in a record.
template <class T>
number weight(const T& record) {
  if constexpr (std::integral<T>)
    return static_cast<number>(record);
  else
    return weight(record.first) + weight(record.second);
}

/// Ends a narrow pipeline with next to no work, so that the operator's own cost shows.
inline const auto weighed = sf::aggregate(
    number{0}, [](number total, const auto& record) { return total + weight(record); }, std::plus{});

/// The serial twin of `map(f) | weighed`.
number total_of(auto&& records, auto f) {
  number total = 0;
  for (const auto& record : records) total += weight(f(record));
  return total;
}

number total_of(const auto& records) { return total_of(records, std::identity{}); }

}  // namespace sweep
