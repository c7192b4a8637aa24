cmake_minimum_required(VERSION 3.21)

file(STRINGS include/stagefuse/version.hpp version REGEX "^#define STAGEFUSE_VERSION_")
list(TRANSFORM version REPLACE "^.* " "")
list(JOIN version . version)

project(
  stagefuse
  VERSION ${version}
  DESCRIPTION "Spark's model as a header-only C++20 library"
  LANGUAGES CXX)

# A project that embeds this one may have brought these itself.
set(oldest_boost 1.81)
if(NOT TARGET TBB::tbb)
  find_package(TBB CONFIG REQUIRED)
endif()
if(NOT TARGET range-v3::range-v3)
  find_package(range-v3 CONFIG REQUIRED)
endif()
if(NOT TARGET Boost::headers)
  find_package(Boost ${oldest_boost} CONFIG REQUIRED)
endif()

add_library(stagefuse INTERFACE)
add_library(stagefuse::stagefuse ALIAS stagefuse)
target_compile_features(stagefuse INTERFACE cxx_std_20)
target_include_directories(stagefuse INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(stagefuse INTERFACE TBB::tbb range-v3::range-v3 Boost::headers)

# It is part of the C library on Linux, but not on macOS.
if(UNIX)
  find_package(Iconv REQUIRED)
  target_link_libraries(stagefuse INTERFACE Iconv::Iconv)
  set(feature_packages "find_dependency(Iconv)\n")
endif()

# An option that is on if its library is found, and that then defines a macro of its own name for every user.
# The first of TARGETS that the package has is linked.
function(stagefuse_feature option description)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "MODULE" "PACKAGE;TARGETS")
  if(${option})
    find_package(${arg_PACKAGE} REQUIRED)
  elseif(NOT DEFINED ${option})
    find_package(${arg_PACKAGE} QUIET)
  endif()
  list(GET arg_PACKAGE 0 name)
  option(${option} "${description}" ${${name}_FOUND})
  if(NOT ${option})
    message(STATUS "stagefuse: ${option} is off (${description})")
    return()
  endif()
  foreach(target IN LISTS arg_TARGETS)
    if(TARGET ${target})
      target_link_libraries(stagefuse INTERFACE ${target})
      break()
    endif()
  endforeach()
  target_compile_definitions(stagefuse INTERFACE ${option}=1)
  list(JOIN arg_PACKAGE " " package)
  set(feature_packages "${feature_packages}find_dependency(${package})\n" PARENT_SCOPE)
  set(feature_modules "${feature_modules} ${arg_MODULE}" PARENT_SCOPE)
  set(feature_flags "${feature_flags} -D${option}=1" PARENT_SCOPE)
endfunction()

stagefuse_feature(STAGEFUSE_WITH_ZLIB "Read and write gzip, with zlib" PACKAGE ZLIB MODULE zlib TARGETS ZLIB::ZLIB)
stagefuse_feature(STAGEFUSE_WITH_ZSTD "Read and write zstd" PACKAGE zstd CONFIG MODULE libzstd
                  TARGETS zstd::libzstd_shared zstd::libzstd_static)
stagefuse_feature(STAGEFUSE_WITH_JSON "Read JSON lines, with simdjson" PACKAGE simdjson CONFIG MODULE simdjson
                  TARGETS simdjson::simdjson)

# Parquet has a target of its own, so that only the programs which use it load Arrow's libraries.
if(STAGEFUSE_WITH_PARQUET)
  find_package(Parquet CONFIG REQUIRED)
elseif(NOT DEFINED STAGEFUSE_WITH_PARQUET)
  find_package(Parquet CONFIG QUIET)
endif()
option(STAGEFUSE_WITH_PARQUET "Provide stagefuse::parquet, with Apache's libparquet" ${Parquet_FOUND})
if(STAGEFUSE_WITH_PARQUET)
  set(libparquet Parquet::parquet_shared)
  if(NOT TARGET ${libparquet})
    set(libparquet Parquet::parquet_static)
  endif()
  add_library(stagefuse_parquet INTERFACE)
  add_library(stagefuse::parquet ALIAS stagefuse_parquet)
  set_target_properties(stagefuse_parquet PROPERTIES EXPORT_NAME parquet)
  target_link_libraries(stagefuse_parquet INTERFACE stagefuse ${libparquet})
  # A conda prefix has a newer libstdc++ beside libparquet, and an iconv.h that hides the system's.
  target_link_directories(stagefuse_parquet INTERFACE $<TARGET_FILE_DIR:${libparquet}>)
  find_library(STAGEFUSE_PARQUET_ICONV iconv PATHS ${Parquet_DIR}/../.. NO_DEFAULT_PATH)
  if(STAGEFUSE_PARQUET_ICONV)
    target_link_libraries(stagefuse_parquet INTERFACE iconv)
  endif()
endif()

option(STAGEFUSE_WITH_MPI "Provide stagefuse::mpi, for jobs that span the ranks of an MPI program" OFF)
if(STAGEFUSE_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
  add_library(stagefuse_mpi INTERFACE)
  add_library(stagefuse::mpi ALIAS stagefuse_mpi)
  set_target_properties(stagefuse_mpi PROPERTIES EXPORT_NAME mpi)
  target_link_libraries(stagefuse_mpi INTERFACE stagefuse MPI::MPI_CXX)
endif()

# A project that embeds this one gets the library and nothing else: no flags, tests or install rules.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# ---- Installing ----

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/stagefuse)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS stagefuse EXPORT stagefuse-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT stagefuse-targets NAMESPACE stagefuse:: DESTINATION ${package_dir})
if(STAGEFUSE_WITH_PARQUET)
  install(TARGETS stagefuse_parquet EXPORT stagefuse-parquet-targets)
  install(EXPORT stagefuse-parquet-targets NAMESPACE stagefuse:: DESTINATION ${package_dir})
endif()
if(STAGEFUSE_WITH_MPI)
  install(TARGETS stagefuse_mpi EXPORT stagefuse-mpi-targets)
  install(EXPORT stagefuse-mpi-targets NAMESPACE stagefuse:: DESTINATION ${package_dir})
endif()

file(CONFIGURE OUTPUT stagefuse-config.cmake @ONLY CONTENT [[
include(CMakeFindDependencyMacro)
find_dependency(TBB CONFIG)
find_dependency(range-v3 CONFIG)
find_dependency(Boost @oldest_boost@ CONFIG)
@feature_packages@
include("${CMAKE_CURRENT_LIST_DIR}/stagefuse-targets.cmake")
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/stagefuse-parquet-targets.cmake")
  find_package(Parquet CONFIG QUIET)
  if(Parquet_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/stagefuse-parquet-targets.cmake")
  endif()
endif()
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/stagefuse-mpi-targets.cmake")
  find_package(MPI 3 QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/stagefuse-mpi-targets.cmake")
  endif()
endif()
]])
write_basic_package_version_file(stagefuse-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/stagefuse-config.cmake ${PROJECT_BINARY_DIR}/stagefuse-config-version.cmake
        DESTINATION ${package_dir})

# The path is relative to the file, so that a prefix can be moved. No -std is given, as it would override a later one.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
           OUTPUT_VARIABLE relative_include_dir)
file(CONFIGURE OUTPUT stagefuse.pc @ONLY CONTENT [[
includedir=${pcfiledir}/@relative_include_dir@

Name: stagefuse
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Requires: tbb@feature_modules@
Cflags: -I${includedir}@feature_flags@
]])
install(FILES ${PROJECT_BINARY_DIR}/stagefuse.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

string(REGEX REPLACE "[][+.*?^$()|]" "\\\\\\0" source_dir_pattern "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][+.*?^$()|]" "\\\\\\0" binary_dir_pattern "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME stagefuse-${PROJECT_VERSION})
set(CPACK_SOURCE_IGNORE_FILES "^${source_dir_pattern}/(build|[.]git)(/|$)" "^${binary_dir_pattern}(/|$)"
                              "/CMakeUserPresets[.]json$" "/(__pycache__|test_package/build)(/|$)")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

# ---- Developing ----

option(STAGEFUSE_BUILD_TESTS "Build the tests" ON)
option(STAGEFUSE_BUILD_EXAMPLES "Build the examples" ON)
option(STAGEFUSE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(STAGEFUSE_BUILD_COMPILER_CHECKS "Check each header, each operator and each misuse with this compiler" OFF)
option(STAGEFUSE_WARNINGS_AS_ERRORS "Fail the build on a warning" ON)
set(STAGEFUSE_SANITIZER "" CACHE STRING "address, thread or fuzzer, if the compiler's flags turn that sanitizer on")
cmake_path(SET shared_dir NORMALIZE "${PROJECT_SOURCE_DIR}/../shared")
set(STAGEFUSE_SHARED_DIR "${shared_dir}" CACHE PATH "Real data and known answers; tests skip without it")

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
  add_compile_options($<$<BOOL:${STAGEFUSE_WARNINGS_AS_ERRORS}>:-Werror>)
  # With no build type, aim for the shortest time from an edit to a test result.
  add_compile_options($<$<CONFIG:>:-O1>)
endif()

# Left to work out the run path, CMake would warn that a conda prefix's zlib and zstd hide the system's. Either will do.
function(link_parquet target)
  target_link_libraries(${target} PRIVATE stagefuse::parquet)
  target_link_options(${target} PRIVATE LINKER:-rpath,$<TARGET_FILE_DIR:${libparquet}>)
  set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
endfunction()

enable_testing()
if(STAGEFUSE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(STAGEFUSE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(STAGEFUSE_BUILD_TESTS AND STAGEFUSE_BUILD_EXAMPLES)
  add_subdirectory(tests/examples)
endif()
if(STAGEFUSE_BUILD_TESTS OR STAGEFUSE_BUILD_COMPILER_CHECKS)
  add_subdirectory(tests/headers)
  add_subdirectory(tests/manual)
endif()
if(STAGEFUSE_BUILD_COMPILER_CHECKS)
  add_subdirectory(tests/misuse)
endif()
if(STAGEFUSE_BUILD_COMPILER_CHECKS OR STAGEFUSE_SANITIZER STREQUAL fuzzer)
  add_subdirectory(tests/fuzz)
endif()
if(STAGEFUSE_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
