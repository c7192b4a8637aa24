# These tests read /proc, and some redirect calls with the GNU linker's --wrap.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  message(STATUS "The memory tests need Linux, and are left out")
  return()
endif()

add_library(memory_support OBJECT process.cpp)
target_include_directories(memory_support PUBLIC ..)
target_compile_features(memory_support PUBLIC cxx_std_20)

add_executable(killable_job killable_job.cpp)
target_link_libraries(killable_job PRIVATE memory_support stagefuse::stagefuse)

add_executable(memory_tests cancellation.cpp checkpoint.cpp defaults.cpp killed_programs.cpp limits.cpp
                            object_file.cpp spilling.cpp)
add_dependencies(memory_tests killable_job)
target_precompile_headers(memory_tests PRIVATE spill_checks.hpp)
set_property(SOURCE killed_programs.cpp PROPERTY COMPILE_DEFINITIONS
                                                 STAGEFUSE_KILLABLE_JOB="$<TARGET_FILE:killable_job>")
set_property(SOURCE object_file.cpp PROPERTY COMPILE_DEFINITIONS
                                             STAGEFUSE_STORED_DIR="${CMAKE_CURRENT_SOURCE_DIR}/stored")

add_executable(fault_tests failing_saves.cpp faults.cpp injection.cpp)
target_precompile_headers(fault_tests REUSE_FROM memory_tests)
foreach(call read pread pwrite fsync close renameat2 mmap munmap _Znwm)
  target_link_options(fault_tests PRIVATE LINKER:--wrap=${call})
endforeach()

# Their inputs are small, so optimising them would take longer than it saves.
foreach(target memory_support killable_job memory_tests fault_tests)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

set(suites memory_tests fault_tests)
if(STAGEFUSE_SANITIZER)
  add_test(NAME "memory/large jobs, whose peak memory a sanitizer would distort" COMMAND false)
  set_tests_properties("memory/large jobs, whose peak memory a sanitizer would distort" PROPERTIES DISABLED ON)
else()
  add_executable(large_job_tests large_jobs.cpp)
  target_precompile_headers(large_job_tests REUSE_FROM test_support)
  list(APPEND suites large_job_tests)
endif()

foreach(suite IN LISTS suites)
  target_link_libraries(${suite} PRIVATE test_support memory_support)
  add_test_cases(${suite} memory/)
endforeach()
