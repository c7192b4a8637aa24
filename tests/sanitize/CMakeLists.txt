# The presets give the compiler's flags; this folder adapts the suite to them.

add_executable(planted planted.cpp)
target_link_libraries(planted PRIVATE stagefuse::stagefuse)

if(NOT STAGEFUSE_SANITIZER)
  set_property(TARGET planted PROPERTY EXCLUDE_FROM_ALL ON) # It is still listed for the linter.
  return()
endif()

function(expect_report mistake report)
  add_test(NAME "sanitize/a planted ${mistake} is found" COMMAND planted ${mistake})
  set_tests_properties("sanitize/a planted ${mistake} is found" PROPERTIES PASS_REGULAR_EXPRESSION ${report})
endfunction()

if(STAGEFUSE_SANITIZER STREQUAL address)
  expect_report(use-after-free "AddressSanitizer: heap-use-after-free")
  expect_report(overflow "runtime error: signed integer overflow")
  expect_report(leak "LeakSanitizer: detected memory leaks")
elseif(STAGEFUSE_SANITIZER STREQUAL thread)
  expect_report(race "ThreadSanitizer: data race.*planted[.]cpp")
  target_include_directories(stagefuse BEFORE INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/threads>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # One of these tests replaces operator new, which would clash with that of the static runtime.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir OUTPUT_VARIABLE clang_dir
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    target_link_options(narrow_tests PRIVATE -shared-libsan -frtlib-add-rpath LINKER:-rpath,${clang_dir}/lib/linux)
  endif()
else()
  message(FATAL_ERROR "STAGEFUSE_SANITIZER is ${STAGEFUSE_SANITIZER}, but must be address or thread")
endif()

set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/${STAGEFUSE_SANITIZER}.cmake)
