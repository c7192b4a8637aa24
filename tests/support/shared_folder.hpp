#pragma once

// Real data and known answers live in a folder beside the checkout, which not everyone has.

#include <string>
#include <string_view>

namespace test {

/// The path of a file or folder in the shared folder, such as "data/names".
std::string shared_path(std::string_view relative);

/// True, after saying so, when there is no shared folder. A file missing from inside it is a failure instead.
bool skip_for_lack_of_shared_folder();

bool any_skipped();

}  // namespace test

/// The first statement of a test case that calls `test::shared_path`.
#define SKIP_WITHOUT_SHARED_FOLDER() \
  if (::test::skip_for_lack_of_shared_folder()) return
