find_package(Catch2 CONFIG REQUIRED)
include(Catch)

# Assertions stay on in every build type, the standard library's included.
add_compile_options(-UNDEBUG)
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# How a test tells CTest that it was skipped. Catch2 3 uses the same code for its own skips.
set(skipped_exit_code 4)
add_compile_definitions(STAGEFUSE_SKIPPED_EXIT_CODE=${skipped_exit_code})
add_compile_definitions(STAGEFUSE_SHARED_DIR="${STAGEFUSE_SHARED_DIR}")

add_library(test_support OBJECT support/main.cpp support/shared_folder.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC stagefuse::stagefuse Catch2::Catch2)
# Under Catch2 2 this file holds the whole framework, which takes far longer to optimise than to run.
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

# Only other people's headers are precompiled, so that editing ours never invalidates them.
target_precompile_headers(
  test_support PRIVATE
  <algorithm> <chrono> <filesystem> <fstream> <functional> <map> <memory> <mutex> <optional> <random>
  <ranges> <set> <string> <thread> <tuple> <unordered_map> <vector>
  <boost/hana/tuple.hpp> <boost/pfr/core.hpp> <boost/unordered/unordered_flat_map.hpp>
  <oneapi/tbb/parallel_for.h> <oneapi/tbb/task_arena.h> <range/v3/range/concepts.hpp>
  support/catch.hpp)

# Catch2 2 would otherwise report success when a test's name matches nothing.
if(Catch2_VERSION VERSION_LESS 3)
  set(fail_when_nothing_ran --warn NoTests)
endif()

# Makes each case of a Catch2 program a test, with any further arguments for catch_discover_tests.
function(add_test_cases target prefix)
  catch_discover_tests(
    ${target}
    TEST_PREFIX ${prefix}
    EXTRA_ARGS ${fail_when_nothing_ran}
    PROPERTIES SKIP_RETURN_CODE ${skipped_exit_code} ${ARGN})
endfunction()

set(folders core sources narrow wide actions shuffle runtime text io report spark)
if(STAGEFUSE_BUILD_EXAMPLES)
  list(APPEND folders examples)
endif()

foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support)
  if(folder STREQUAL spark)
    # Every operator, on a handful of records: optimising them would take far longer than running them.
    target_compile_options(spark_tests PRIVATE -O0)
    target_precompile_headers(spark_tests PRIVATE spark/programs.hpp)
  else()
    target_precompile_headers(${folder}_tests REUSE_FROM test_support)
  endif()
  add_test_cases(${folder}_tests ${folder}/)
endforeach()

# The operators again, with every shuffle on disk and in tiny buckets: see support/contexts.hpp.
# Catch2 tells two listings of one program apart only by TEST_SPEC; this one means all that are not hidden.
foreach(folder narrow wide actions shuffle)
  add_test_cases(${folder}_tests spilling/${folder}/ ENVIRONMENT STAGEFUSE_TEST_SPILLING=1 TEST_SPEC ~[.])
endforeach()

# A format that needs a library of its own is built only with it, and is otherwise listed as skipped.
function(add_format_tests folder option)
  if(NOT ${option})
    add_test(NAME "${folder}/needs ${option}" COMMAND ${CMAKE_COMMAND} -E echo skipped)
    set_tests_properties("${folder}/needs ${option}" PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support)
  target_precompile_headers(${folder}_tests REUSE_FROM test_support)
  add_test_cases(${folder}_tests ${folder}/)
endfunction()

add_format_tests(json STAGEFUSE_WITH_JSON)
if(NOT STAGEFUSE_SANITIZER STREQUAL thread) # It cannot see how Arrow's own code shares memory.
  add_format_tests(parquet STAGEFUSE_WITH_PARQUET)
endif()
if(TARGET parquet_tests)
  link_parquet(parquet_tests)
  add_executable(relay EXCLUDE_FROM_ALL interop/relay.cpp)
  target_compile_options(relay PRIVATE -O0)
  link_parquet(relay)
endif()

add_subdirectory(memory)
add_subdirectory(sanitize)
if(STAGEFUSE_WITH_MPI)
  add_subdirectory(cluster)
endif()

if(STAGEFUSE_BUILD_EXAMPLES)
  add_dependencies(examples_tests word_count pagerank components triangles kmeans tfidf sessions flights)
  target_compile_definitions(examples_tests PRIVATE STAGEFUSE_EXAMPLES_DIR="$<TARGET_FILE_DIR:word_count>")
endif()

if(STAGEFUSE_BUILD_EXAMPLES)
  add_subdirectory(report/whole_programs)
endif()
