# example_test(<example> <what it shows> [ARGS ...] [NEEDS_SHARED] [FAILS] PRINTS <regex>...)
function(example_test example description)
  cmake_parse_arguments(PARSE_ARGV 2 test "NEEDS_SHARED;FAILS" "" "ARGS;PRINTS")
  set(name "examples/${example} ${description}")
  set(command $<TARGET_FILE:${example}> ${test_ARGS})
  add_test(
    NAME "${name}"
    COMMAND ${CMAKE_COMMAND} "-Dcommand=${command}" "-Dpatterns=${test_PRINTS}" -Dexit=$<BOOL:${test_FAILS}>
            "-Dneeds=$<$<BOOL:${test_NEEDS_SHARED}>:${STAGEFUSE_SHARED_DIR}>"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties("${name}" PROPERTIES SKIP_REGULAR_EXPRESSION "^SKIPPED: ")
endfunction()

example_test(
  births "charts the real files" NEEDS_SHARED
  ARGS ${STAGEFUSE_SHARED_DIR}/data/names
  PRINTS "337,135,426 births from 1880 to 2014" "in 1957: 4,200,026" "2 stages, 66 tasks"
         "shuffle map +33 +23,556,400 B" "result +33 ")
example_test(births "says when its files are synthetic" PRINTS "synthetic" "from 1880 to 2014" "█" "2 stages")
example_test(births "reads only the year files" ARGS births/mixed PRINTS "1,234 births from 1906 to 1912")
example_test(births "names a missing folder" ARGS births/missing FAILS PRINTS "births/missing")
example_test(births "says which files it looked for" ARGS births FAILS PRINTS "births/yob\\*\\.txt")
example_test(births "quotes a bad number" ARGS births/bad-number FAILS PRINTS "12x")
example_test(births "names a file with no year" ARGS births/no-year FAILS PRINTS "yob-copy\\.txt has no year")
example_test(births "refuses to chart nothing" ARGS births/empty FAILS PRINTS "all empty")
