add_compile_options(-O0)
link_libraries(stagefuse::stagefuse)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(headers_library SHARED library.cpp)
add_executable(headers_linking linking.cpp neighbours.cpp)
target_link_libraries(headers_linking PRIVATE headers_library)
add_test(NAME "headers/link, cross a shared library, and live beside macros and other pipes" COMMAND headers_linking)

if(NOT STAGEFUSE_BUILD_COMPILER_CHECKS)
  return()
endif()

add_executable(headers_every_operator every_operator.cpp)
add_test(NAME "headers/every operator does as the reference says" COMMAND headers_every_operator)

# Building this target shows that each header compiles alone.
add_library(headers_alone OBJECT EXCLUDE_FROM_ALL)
file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR}/include CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
