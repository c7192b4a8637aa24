# Read by CTest under the thread sanitizer. These tests call oneTBB themselves, and are listed as not run.
set_tests_properties(
  "runtime/jobs run from inside the user's oneTBB tasks, without re-entering them"
  "runtime/a job inside a cancelled task of the user's still runs whole"
  PROPERTIES DISABLED ON)

# This one measures resident memory, which the sanitizer's history of each new thread makes grow.
set_tests_properties("runtime/1,000 rounds of reduceByKey and cache do the same work each, in flat memory"
                     PROPERTIES DISABLED ON)
