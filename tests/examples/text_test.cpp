#include "examples/run_example.hpp"
#include "support/scratch_folder.hpp"
#include "support/shared_folder.hpp"

#include <cmath>
#include <sstream>

using namespace std::string_literals;
using test::failure_of;
using test::output_of;

TEST_CASE("word_count adds up its files, ignoring case and punctuation") {
  const test::scratch_folder folder;
  CHECK(output_of("word_count", {"--top", "3", folder.write("a", "To be, or not\r\nto be:"),
                                 folder.write("b", "TO do\n")}) ==
        "8 words, 5 different\nto\t3\nbe\t2\ndo\t1\n");
}

TEST_CASE("word_count tells letters from punctuation beyond ASCII") {
  const test::scratch_folder folder;
  CHECK(output_of("word_count", {folder.write("a", "“café”—«café»… 道：道。naïve")}) ==
        "5 words, 3 different\ncafé\t2\n道\t2\nnaïve\t1\n");
}

TEST_CASE("word_count and tfidf refuse UTF-16") {
  const test::scratch_folder folder;
  folder.write("plain", "to be");
  const auto wide = folder.write("wide", "\xff\xfet\0o\0"s);
  for (const char* example : {"word_count", "tfidf"})
    CHECK_THAT(failure_of(example, {folder.path()}),
               ContainsSubstring("expected UTF-8") && ContainsSubstring(wide));
}

TEST_CASE("word_count counts the King James Bible") {
  SKIP_WITHOUT_SHARED_FOLDER();
  CHECK(output_of("word_count", {"--top", "3", test::shared_path("data/text/kjv.txt")}) ==
        "822552 words, 12586 different\nthe\t63919\nand\t51696\nof\t34618\n");
}

TEST_CASE("tfidf ranks the words that set a document apart") {
  const test::scratch_folder folder;
  const auto cats = folder.write("cats", "The cat, the pet");
  const auto dogs = folder.write("dogs", "the dog dog dog pet");
  const auto plain = folder.write("plain", "the");
  // ln(3) / 4, ln(1.5) / 4, 3 ln(3) / 5 and ln(1.5) / 5
  CHECK(output_of("tfidf", {folder.path()}) == cats + "\n\tcat\t0.274653\n\tpet\t0.101366\n" + dogs +
                                                   "\n\tdog\t0.659167\n\tpet\t0.081093\n" + plain + "\n");
  CHECK_THAT(failure_of("tfidf", {cats}), ContainsSubstring("at least 2 documents"));
}

TEST_CASE("tfidf scores the King James Bible by its known counts") {
  SKIP_WITHOUT_SHARED_FOLDER();
  // The Chinese text has the word "the", in its English licence, but not "and".
  const auto bible = test::shared_path("data/text/kjv.txt");
  const auto expected = std::ostringstream()
                        << bible << "\n\tand\t" << 51696.0 / 822552 * std::log(3.0 / 2) << '\n';
  CHECK_THAT(output_of("tfidf", {test::shared_path("data/text")}), ContainsSubstring(expected.str()));
}
