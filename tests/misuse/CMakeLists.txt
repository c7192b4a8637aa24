# Each source here must fail to compile, so building them is the test: expect_error turns the right failure
# into a success, and anything else into a failure.
add_compile_options(-O0 -Werror)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(misuse_fixtures OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(misuse_fixtures PRIVATE stagefuse::stagefuse)
target_precompile_headers(misuse_fixtures PRIVATE fixtures.hpp)

file(GLOB cases CONFIGURE_DEPENDS *.cpp)
set(checker ${CMAKE_CURRENT_SOURCE_DIR}/expect_error)
add_library(misuse OBJECT ${cases})
target_link_libraries(misuse PRIVATE stagefuse::stagefuse)
target_precompile_headers(misuse REUSE_FROM misuse_fixtures)
set_target_properties(misuse PROPERTIES CXX_COMPILER_LAUNCHER ${checker})
set_source_files_properties(${cases} PROPERTIES OBJECT_DEPENDS ${checker})
