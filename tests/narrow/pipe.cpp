#include "support/datasets.hpp"
#include "support/failures.hpp"

using namespace test;

namespace {

strings piped(number size, number partitions, strings arguments) {
  return sf::range(make_context(), 0, size, 1, partitions) | sf::pipe(std::move(arguments)) | sf::collect;
}

}  // namespace

TEST_CASE("pipe runs its program once for each partition") {
  CHECK(piped(4, 2, {"sort", "-r"}) == strings{"1", "0", "3", "2"});
  CHECK(piped(0, 2, {"echo", "ran"}) == strings{"ran", "ran"});
}

TEST_CASE("pipe streams more than the system's buffers hold, both ways at once") {
  strings expected;
  for (number n = 0; n < 200'000; ++n) expected.push_back(std::to_string(n));
  CHECK((piped(200'000, 2, {"cat"}) == expected));
}

TEST_CASE("pipe starts no shell, and takes any line ending") {
  CHECK(piped(0, 1, {"echo", "$HOME; *"}) == strings{"$HOME; *"});
  CHECK(piped(0, 1, {"printf", R"(a\r\nb\rc)"}) == strings{"a", "b", "c"});
}

TEST_CASE("a program may stop reading early") {
  CHECK(piped(number{1} << 50, 1, {"head", "-n", "2"}) == strings{"0", "1"});
}

TEST_CASE("a program that is missing or fails is an error that names it") {
  CHECK_FAILS(sf::error, "pipe: \"false\" failed with exit code 1", piped(3, 2, {"false"}));
  CHECK_FAILS(sf::io_error, "pipe: cannot run \"./no-such-program\"", piped(3, 2, {"./no-such-program"}));
  CHECK_FAILS(sf::error, "pipe: the argument list is empty", piped(3, 2, {}));
}
