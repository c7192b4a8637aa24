# Read by CTest under the thread sanitizer. These tests call oneTBB themselves, and are listed as not run.
set_tests_properties(
  "runtime/jobs run from inside the user's oneTBB tasks, without re-entering them"
  "runtime/a job inside a cancelled task of the user's still runs whole"
  PROPERTIES DISABLED ON)
