// One small job, run again and again with a fault at each of its calls in turn.

#include "memory/injection.hpp"
#include "memory/spill_checks.hpp"

#include <atomic>
#include <filesystem>
#include <functional>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

using namespace test;

namespace {

/// A value with a serializer that may throw, and whose copies are counted.
class note {
 public:
  static inline std::atomic<number> alive = 0;

  explicit note(std::string text) noexcept : text_(std::move(text)) { count(1); }
  note(const note& other) : text_(other.text_) { count(1); }
  note(note&& other) noexcept : text_(std::move(other.text_)) { count(1); }
  note& operator=(const note&) = default;
  note& operator=(note&&) noexcept = default;
  ~note() { count(-1); }

  const std::string& text() const { return text_; }

 private:
  static void count(number change) noexcept { alive.fetch_add(change, std::memory_order_relaxed); }

  std::string text_;
};

}  // namespace

template <>
struct stagefuse::serializer<note> {
  static void write(auto& out, const note& value) {
    user_call();
    out.write(value.text());
  }
  static note read(stagefuse::byte_reader& in) {
    user_call();
    return note(in.read<std::string>());
  }
};

namespace {

using keyed_note = std::pair<number, note>;

constexpr number lines = 12;

number key_of(number line) { return line % 2 == 0 ? 0 : line % 7; }

/// Each line's text followed by that of all the lines with its key, sorted by key.
std::vector<keyed_text> expected_result(number text_size) {
  std::vector<keyed_text> result;
  for (number i = 0; i < lines; ++i) {
    std::string text = text_of(i, text_size);
    for (number j = 0; j < lines; ++j) text += key_of(j) == key_of(i) ? text_of(j, text_size) : "";
    result.emplace_back(key_of(i), text);
  }
  return sorted_by_key(result);
}

class faulty_job {
 public:
  explicit faulty_job(number text_size = 20) : text_size_(text_size), expected_(expected_result(text_size)) {
    std::string text;
    for (number i = 0; i < lines; ++i) text += std::to_string(i) + "\n";
    input_.write("lines", text);
    // With no room left, the cache spills too. A single byte that a job did not give back will also show.
    for (std::size_t step = std::size_t{1} << 30; step > 0; step /= 2) {
      ballast_.set_spillable(room_ + step);
      if (!ctx_.state()->budget.is_full()) room_ += step;
    }
  }

  /// Runs the job with one fault, and returns the message of the `Error` that it threw, if it did.
  template <class Error>
  std::optional<std::string> run(site where, fault what, number index) {
    CAPTURE(index);
    ballast_.set_spillable(room_ + 1);
    std::optional<std::string> failure;
    {
      std::optional<sf::dataset<keyed_text>> job;
      std::vector<keyed_text> result;
      try {
        const injection one_fault(where, what, index);
        result = job.emplace(build()) | sf::collect;
      } catch (const Error& thrown) {
        failure = thrown.what();
        // The same pipeline, whose cache may be half full, must now work.
        result = (job ? *job : build()) | sf::collect;
      }
      REQUIRE((result == expected_));
    }
    require_nothing_left();
    return failure;
  }

  /// How many calls a run with no fault makes at a site.
  number calls_at(site where) {
    run<user_failure>(where, fault::failure, -1);
    REQUIRE(calls_seen() > 0);
    return calls_seen();
  }

  void check_unharmed_by(site where, fault what) {
    for (number index = calls_at(where); index-- > 0;)
      CHECK(run<sf::io_error>(where, what, index) == std::nullopt);
  }

  /// Each call in turn must fail the job with an `io_error` that gives the cause and one of the job's
  /// folders.
  void check_reports(site where, fault what, const std::string& cause) {
    for (number index = calls_at(where); index-- > 0;) {
      CHECK_THAT(run<sf::io_error>(where, what, index).value_or("no error"),
                 ContainsSubstring(cause) &&
                     (ContainsSubstring("temp_dir \"" + temp_.path()) ||
                      ContainsSubstring(checkpoints_.path()) || ContainsSubstring(input_.path())));
    }
  }

 private:
  sf::dataset<keyed_text> build() const {
    const auto parse = [size = text_size_](std::string_view line) {
      user_call();
      return keyed_note{key_of(sf::parse<number>(line)), note(text_of(sf::parse<number>(line), size))};
    };
    const auto concatenate = [](const note& left, const note& right) {
      user_call();
      return note(left.text() + right.text());
    };
    const auto order = [](number a, number b) {
      user_call();
      return a < b;
    };
    const sf::dataset<keyed_note> notes = sf::textFile(ctx_, input_.path(), 2) | sf::map(parse) | sf::cache;
    return notes | sf::join(notes | sf::reduceByKey(concatenate)) | sf::mapValues(concatenate) |
           sf::checkpoint(checkpoints_.path()) | sf::sortByKey(order) | sf::mapValues(&note::text);
  }

  void require_nothing_left() {
    REQUIRE(note::alive == 0);
    REQUIRE(is_unused(temp_));
    for (const std::string& name : names_in(checkpoints_.path())) {
      if (name.starts_with("checkpoint-")) std::filesystem::remove(checkpoints_.path(name));
    }
    REQUIRE(is_unused(checkpoints_));
    REQUIRE(open_files_in(input_.path()).empty());
    ballast_.set_spillable(room_);
    REQUIRE_FALSE(ctx_.state()->budget.is_full());
    ctx_.state()->memory.trim(0);
    REQUIRE(mapped_bytes() == 0);
  }

  number text_size_;
  std::vector<keyed_text> expected_;
  scratch_folder input_;
  scratch_folder temp_;
  scratch_folder checkpoints_;
  sf::context ctx_ = make_context({.memory_limit = 64 * mib,
                                   .temp_dir = temp_.path(),
                                   .tuning = {.read_block_bytes = 8, .bucket_bytes = 100}});
  sf::detail::memory_charge ballast_{ctx_.state()->budget};
  std::size_t room_ = 0;
};

}  // namespace

TEST_CASE_METHOD(faulty_job, "a full disk, at any write, is an io_error with the cause and the place") {
  check_reports(site::write, fault::failure, "No space left");
  check_reports(site::sync, fault::failure, "No space left");
}

TEST_CASE_METHOD(faulty_job, "a write that is short or interrupted is carried on") {
  check_unharmed_by(site::write, fault::short_count);
  check_unharmed_by(site::write, fault::interruption);
}

TEST_CASE_METHOD(faulty_job, "a read that is short or interrupted is carried on") {
  for (const site where : {site::read, site::input_read}) {
    check_unharmed_by(where, fault::short_count);
    check_unharmed_by(where, fault::interruption);
  }
}

TEST_CASE_METHOD(faulty_job, "a read that fails is an io_error with the cause and the place") {
  check_reports(site::read, fault::failure, "Input/output error");
  check_reports(site::input_read, fault::failure, "Input/output error");
}

TEST_CASE_METHOD(faulty_job, "a spill file or checkpoint that ends early, or takes no more, is an io_error") {
  check_reports(site::read, fault::no_bytes, "cannot read");
  check_reports(site::write, fault::no_bytes, "cannot write");
}

TEST_CASE_METHOD(faulty_job, "a changed bit in a spill file or checkpoint is an io_error") {
  check_reports(site::read, fault::corruption, "corrupt");
}

TEST_CASE_METHOD(faulty_job, "an exception from any call of a user's function reaches the caller") {
  for (number index = calls_at(site::user_call); index-- > 0;)
    CHECK(run<user_failure>(site::user_call, fault::failure, index).has_value());
}

TEST_CASE_METHOD(faulty_job, "an allocation that fails gives bad_alloc or the right answer") {
  const number allocations = calls_at(site::allocation);
  number failed = 0;
  for (number index = 0; index < allocations; ++index)
    failed += run<std::bad_alloc>(site::allocation, fault::failure, index) ? 1 : 0;
  CHECK(failed > allocations / 2);
}

TEST_CASE("a mapping of memory that fails gives bad_alloc or the right answer") {
  faulty_job large_records(40 * kib);
  number failed = 0;
  for (number index = large_records.calls_at(site::mapping); index-- > 0;)
    failed += large_records.run<std::bad_alloc>(site::mapping, fault::failure, index) ? 1 : 0;
  CHECK(failed > 0);
}
