# Runs `program`, which must succeed and print just what the file `expected` holds: with `any_order`, as
# lines in any order.

cmake_minimum_required(VERSION 3.21)
execute_process(COMMAND ${program} OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
file(READ ${expected} wanted)
if(any_order)
  foreach(text IN ITEMS actual wanted)
    string(REPLACE "\n" ";" ${text} "${${text}}")
    list(SORT ${text})
  endforeach()
endif()
if(NOT actual STREQUAL wanted)
  message("${actual}")
  message(FATAL_ERROR "the output above differs from ${expected}")
endif()
