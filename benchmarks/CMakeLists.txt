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

add_benchmark(formats_csv formats/csv.cpp)
add_benchmark(formats_csv_write formats/csv_write.cpp)
if(STAGEFUSE_WITH_ZLIB)
  add_benchmark(formats_gzip formats/gzip.cpp)
endif()
if(STAGEFUSE_WITH_JSON)
  add_benchmark(formats_json formats/json.cpp)
endif()
if(STAGEFUSE_WITH_PARQUET)
  add_benchmark(formats_parquet formats/parquet.cpp)
  link_parquet(formats_parquet)
endif()

foreach(name IN ITEMS actions files joins keyed narrow)
  add_benchmark(sweep_${name} sweep/${name}.cpp)
endforeach()

function(add_mechanisms suffix key value erased)
  add_benchmark(sweep_mechanisms${suffix} sweep/mechanisms.cpp)
  target_compile_definitions(sweep_mechanisms${suffix} PRIVATE SWEEP_KEY=sweep::${key} SWEEP_VALUE=sweep::${value}
                                                               SWEEP_ERASED=${erased})
  if(suffix)
    set_target_properties(sweep_mechanisms${suffix} PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Linted once.
  endif()
endfunction()

add_mechanisms("" integer integer false)
foreach(key IN ITEMS short_string long_string tuple aggregate)
  add_mechanisms(_${key} ${key} integer false)
endforeach()
add_mechanisms(_large_value integer large_value false)
add_mechanisms(_erased integer integer true)
add_mechanisms(_O2 integer integer false)
target_compile_options(sweep_mechanisms_O2 PRIVATE -O2)

# The same programs, linked again with a default context that spans the ranks.
if(STAGEFUSE_WITH_MPI)
  add_library(bench_on_ranks OBJECT cluster/on_ranks.cpp)
  target_link_libraries(bench_on_ranks PUBLIC stagefuse::mpi)
  add_benchmark(cluster_exchange cluster/exchange.cpp)
  foreach(name births words stations pagerank sum join sort)
    add_benchmark(cluster_${name} $<TARGET_OBJECTS:stagefuse_${name}>)
    target_link_libraries(cluster_${name} PRIVATE bench_on_ranks)
  endforeach()
  target_link_libraries(cluster_exchange PRIVATE bench_on_ranks)
endif()

add_executable(synthetic_names synthetic_names.cpp)
target_compile_features(synthetic_names PRIVATE cxx_std_20)

# The harness compiles these itself, to time that. This target gives lint their flags.
add_library(compile_time OBJECT EXCLUDE_FROM_ALL compile_time/long_pipeline.cpp compile_time/word_count_by_hand.cpp)
target_link_libraries(compile_time PRIVATE stagefuse::stagefuse)
