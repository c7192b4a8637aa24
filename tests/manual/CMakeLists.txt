set(manual ${PROJECT_SOURCE_DIR}/examples/manual)

# manual_test(<name> <program> [<flag>...]) runs examples/manual/<program>.cpp, which must print <program>.out.
function(manual_test name program)
  add_executable(manual_${name} ${manual}/${program}.cpp)
  target_link_libraries(manual_${name} PRIVATE stagefuse::stagefuse)
  target_compile_options(manual_${name} PRIVATE ${ARGN})
  add_test(
    NAME manual/${name}
    COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:manual_${name}> -Dexpected=${manual}/${program}.out
            -Dany_order=$<STREQUAL:${program},word_count> -P ${CMAKE_CURRENT_SOURCE_DIR}/check_output.cmake
    WORKING_DIRECTORY ${manual})
endfunction()

manual_test(saving saving -O0)
manual_test(tutorial tutorial -O0)
manual_test(word_count word_count -O0)
manual_test(csv csv -O0)
if(STAGEFUSE_BUILD_TESTS AND STAGEFUSE_WITH_JSON)
  manual_test(json json -O0)
endif()
if(TARGET parquet_tests)
  manual_test(parquet parquet -O0)
  link_parquet(manual_parquet)
endif()
if(STAGEFUSE_BUILD_COMPILER_CHECKS)
  # Optimised, because some warnings come only from the optimiser.
  manual_test(word_count_optimised word_count -O2)
  manual_test(word_count_without_posix word_count -O0 -DSTAGEFUSE_POSIX=0)
endif()

set(check_snippets -P ${CMAKE_CURRENT_SOURCE_DIR}/check_snippets.cmake)
if(STAGEFUSE_BUILD_TESTS)
  add_test(NAME "manual/snippets match their sources" COMMAND ${CMAKE_COMMAND} ${check_snippets})
  foreach(fault IN ITEMS unmarked stale)
    set(name "manual/the snippet check finds a block that is ${fault}")
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -Dpages=${CMAKE_CURRENT_SOURCE_DIR}/${fault}.md ${check_snippets})
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${fault}.md:[0-9]+: ${fault}")
  endforeach()
endif()
