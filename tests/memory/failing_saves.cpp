// A save over older output, run again and again with a fault at each of its calls in turn.

#include "memory/injection.hpp"
#include "memory/spill_checks.hpp"
#include "support/failures.hpp"
#include "support/files.hpp"

#include <functional>
#include <new>
#include <string>

using namespace test;

namespace {

using saver = std::function<void(const sf::dataset<std::string>&, const std::string&)>;

void for_each_kind_of_save(const std::function<void(const saver&)>& check) {
  for (const bool single : {false, true}) {
    CAPTURE(single);
    const sf::save_options settings{.overwrite = true, .single_file = single, .sync = true};
    check([&](const auto& input, const auto& path) { input | sf::saveAsTextFile(path, settings); });
    check([&](const auto& input, const auto& path) { input | sf::saveAsObjectFile(path, settings); });
  }
}

class replacement {
 public:
  explicit replacement(saver save) : save_(std::move(save)) {
    save_(fresh_, out);
    after = files_under(folder_.path());
    save_(stale_, out);
    before = files_under(folder_.path());
  }

  /// Returns the message of the `Error` that the fault led to, and notes what the save left.
  template <class Error>
  std::string run(site where, fault what, number index) {
    save_(stale_, out);
    std::string failure = message_of<Error>([&] {
      const injection one_fault(where, what, index);
      save_(fresh_, out);
    });
    left = files_under(folder_.path());
    REQUIRE(open_files_in(folder_.path()).empty());
    return failure;
  }

  number calls_at(site where) {
    run<sf::io_error>(where, fault::failure, -1);
    REQUIRE(calls_seen() > 0);
    return calls_seen();
  }

 private:
  saver save_;
  scratch_folder folder_;
  sf::context ctx_ = make_context();
  sf::dataset<std::string> stale_ = sf::parallelize(ctx_, strings{"old"}, 1);
  sf::dataset<std::string> fresh_ = sf::parallelize(ctx_, strings(4, std::string(10'000, 'x')), 2);

 public:
  const std::string out = folder_.path("out");
  folder_contents before, after, left;
};

}  // namespace

TEST_CASE(
    "a disk that fills, at any write, sync or close of a save, is an io_error, and the old output stays") {
  for_each_kind_of_save([](const saver& save) {
    replacement trial(save);
    for (const site where : {site::write, site::close, site::sync}) {
      const number calls = trial.calls_at(where);
      for (number index = 0; index < calls; ++index) {
        CHECK_THAT(trial.run<sf::io_error>(where, fault::failure, index),
                   ContainsSubstring("cannot write \"" + trial.out) && ContainsSubstring("No space left"));
        const bool syncs_the_rename = where == site::sync && index == calls - 1;
        CHECK((trial.left == (syncs_the_rename ? trial.after : trial.before)));
      }
    }
  });
}

TEST_CASE("a save carries on after a short write, and where two names cannot be exchanged") {
  for_each_kind_of_save([](const saver& save) {
    replacement trial(save);
    for (const auto& [where, what] :
         {std::pair{site::write, fault::short_count}, {site::atomic_rename, fault::failure}}) {
      for (number index = trial.calls_at(where); index-- > 0;) {
        trial.run<sf::io_error>(where, what, index);
        CHECK((trial.left == trial.after));
      }
    }
  });
}

TEST_CASE("a save that runs out of memory at any point leaves the old output or the new") {
  for_each_kind_of_save([](const saver& save) {
    replacement trial(save);
    for (number index = trial.calls_at(site::allocation); index-- > 0;) {
      trial.run<std::bad_alloc>(site::allocation, fault::failure, index);
      std::erase_if(trial.left, [](const auto& file) { return file.first.starts_with('.'); });
      REQUIRE((trial.left == trial.before || trial.left == trial.after));
    }
  });
}
