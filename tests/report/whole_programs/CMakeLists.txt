# Reports of whole programs, checked with Python's unittest, and the page in headless Chromium.

add_executable(sample_jobs sample_jobs.cpp)
target_link_libraries(sample_jobs PRIVATE stagefuse::stagefuse)
target_compile_options(sample_jobs PRIVATE -O0)

find_package(Python3 3.10 COMPONENTS Interpreter)
find_program(STAGEFUSE_CHROMIUM NAMES chromium chromium-browser google-chrome DOC "The browser that tests the report")

set(environment SAMPLE_JOBS=$<TARGET_FILE:sample_jobs> BIRTHS=$<TARGET_FILE:births> CHROMIUM=${STAGEFUSE_CHROMIUM}
                STAGEFUSE_SHARED_DIR=${STAGEFUSE_SHARED_DIR})

foreach(suite IN ITEMS test_files.Variable test_files.Exports test_files.Demo test_files.ProgressBar
                       test_page.Births.test_synthetic_files test_page.Births.test_real_files
                       test_page.Samples test_page.MadeUpTimes)
  if(NOT UNIX OR NOT Python3_FOUND)
    set(command ${CMAKE_COMMAND} -E echo "OK (skipped: this test needs POSIX and Python 3.10)")
  elseif(suite MATCHES "^test_page" AND NOT STAGEFUSE_CHROMIUM)
    set(command ${CMAKE_COMMAND} -E echo "OK (skipped: this test needs Chromium)")
  else()
    set(command Python3::Interpreter -B -m unittest --verbose ${suite})
  endif()
  add_test(NAME report/${suite} COMMAND ${command} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(report/${suite} PROPERTIES ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "OK \\(skipped")
endforeach()
