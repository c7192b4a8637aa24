# Read by CTest under the address sanitizer, which holds freed memory back. This test would take that for growth.
set_tests_properties("runtime/1,000 rounds of reduceByKey and cache do the same work each, in flat memory"
                     PROPERTIES ENVIRONMENT ASAN_OPTIONS=quarantine_size_mb=1)
