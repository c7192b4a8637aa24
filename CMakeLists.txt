cmake_minimum_required(VERSION 3.21)
project(
  stagefuse
  VERSION 0.1.0
  DESCRIPTION "Spark's model as a header-only C++20 library"
  LANGUAGES CXX)

find_package(TBB CONFIG REQUIRED)
find_package(range-v3 CONFIG REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)

add_library(stagefuse INTERFACE)
add_library(stagefuse::stagefuse ALIAS stagefuse)
target_compile_features(stagefuse INTERFACE cxx_std_20)
target_include_directories(stagefuse INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(stagefuse INTERFACE TBB::tbb range-v3::range-v3 Boost::headers)

# A project that embeds this one gets the library and nothing else: no options, flags or tests.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(STAGEFUSE_BUILD_TESTS "Build the tests" ON)
option(STAGEFUSE_BUILD_EXAMPLES "Build the examples" ON)
option(STAGEFUSE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(STAGEFUSE_WARNINGS_AS_ERRORS "Fail the build on a warning" ON)
cmake_path(SET shared_dir NORMALIZE "${PROJECT_SOURCE_DIR}/../shared")
set(STAGEFUSE_SHARED_DIR "${shared_dir}" CACHE PATH "Real data and known answers; tests skip without it")

set(CMAKE_CXX_EXTENSIONS OFF)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
  add_compile_options($<$<BOOL:${STAGEFUSE_WARNINGS_AS_ERRORS}>:-Werror>)
  # With no build type, aim for the shortest time from an edit to a test result.
  add_compile_options($<$<CONFIG:>:-O1>)
endif()

if(STAGEFUSE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(STAGEFUSE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(STAGEFUSE_BUILD_TESTS AND STAGEFUSE_BUILD_EXAMPLES)
  add_subdirectory(tests/examples)
endif()
if(STAGEFUSE_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
