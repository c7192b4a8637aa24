include_directories(. ../examples)

add_library(lock_count OBJECT common/lock_count.cpp)
target_compile_features(lock_count PRIVATE cxx_std_20)
target_link_options(lock_count INTERFACE LINKER:--wrap=pthread_mutex_lock)

function(add_benchmark name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE stagefuse::stagefuse lock_count)
endfunction()

# One program per file: stagefuse/sort.cpp becomes stagefuse_sort, and loop/sort.cpp loop_sort.
foreach(engine IN ITEMS stagefuse loop)
  file(GLOB sources CONFIGURE_DEPENDS ${engine}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_benchmark(${engine}_${name} ${source})
  endforeach()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS questions/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_benchmark(stagefuse_${name} ${source})
  if(name MATCHES "^h2o")
    add_benchmark(stagefuse_${name}_strings EXCLUDE_FROM_ALL ${source})
    target_compile_definitions(stagefuse_${name}_strings PRIVATE BENCH_CATEGORIES_AS_STRINGS)
    set_target_properties(stagefuse_${name}_strings PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Linted once.
  endif()
endforeach()

add_executable(synthetic_names synthetic_names.cpp)
target_compile_features(synthetic_names PRIVATE cxx_std_20)
