# Runs `command`, and checks both how it exits and that its output matches each of `patterns`.
# CTest's own PASS_REGULAR_EXPRESSION would ignore the exit code, and be content with any one pattern.

if(needs AND NOT EXISTS "${needs}")
  message("SKIPPED: this test needs the folder ${needs}")
  return()
endif()

execute_process(COMMAND ${command} RESULT_VARIABLE actual_exit OUTPUT_VARIABLE output ERROR_VARIABLE output)
message("${output}")

if(NOT actual_exit STREQUAL exit)
  message(FATAL_ERROR "expected exit code ${exit}, got ${actual_exit}")
endif()
foreach(pattern IN LISTS patterns)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "the output does not match: ${pattern}")
  endif()
endforeach()
