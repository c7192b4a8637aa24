include_directories(. ../examples)

# One program per file: stagefuse/sort.cpp becomes stagefuse_sort, and loop/sort.cpp loop_sort.
foreach(engine IN ITEMS stagefuse loop)
  file(GLOB sources CONFIGURE_DEPENDS ${engine}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${engine}_${name} ${source})
    target_link_libraries(${engine}_${name} PRIVATE stagefuse::stagefuse)
  endforeach()
endforeach()

add_executable(synthetic_names synthetic_names.cpp)
target_compile_features(synthetic_names PRIVATE cxx_std_20)
