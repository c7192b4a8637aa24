find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(launch ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/launch.py)

function(add_cluster_test name)
  add_test(NAME cluster/${name} COMMAND ${ARGN})
  set_tests_properties(
    cluster/${name} PROPERTIES SKIP_RETURN_CODE ${skipped_exit_code} RUN_SERIAL ON
                               ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE};${environment}")
endfunction()

add_library(on_ranks OBJECT on_ranks.cpp)
target_link_libraries(on_ranks PUBLIC test_support stagefuse::mpi)

# The operator tests, linked again from the objects that they already have.
foreach(folder sources narrow wide actions shuffle)
  add_executable(${folder}_tests_on_ranks $<TARGET_OBJECTS:${folder}_tests>)
  target_link_libraries(${folder}_tests_on_ranks PRIVATE on_ranks test_support)
  set(run ${launch} 3 $<TARGET_FILE:${folder}_tests_on_ranks> --abort ~[one_process]~[.])
  set(environment)
  add_cluster_test(${folder} ${run})
  if(NOT folder STREQUAL "sources")
    set(environment STAGEFUSE_TEST_SPILLING=1)
    add_cluster_test(spilling/${folder} ${run})
  endif()
  list(APPEND programs ${folder}_tests_on_ranks)
endforeach()
set(environment)

add_executable(cluster_tests allocations.cpp failures.cpp files.cpp routing.cpp same_bits.cpp settings.cpp)
target_include_directories(cluster_tests PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(cluster_tests PRIVATE on_ranks test_support)
target_compile_options(cluster_tests PRIVATE -O0)
add_cluster_test("1 rank" ${launch} 1 $<TARGET_FILE:cluster_tests> ~[several_ranks]~[.])
foreach(ranks 2 3 4)
  add_cluster_test("${ranks} ranks" ${launch} ${ranks} $<TARGET_FILE:cluster_tests>)
endforeach()
add_cluster_test("each allocation failing" ${launch} 2 $<TARGET_FILE:cluster_tests> [allocations])
add_cluster_test("over TCP between network namespaces" ${launch} --namespaces 2 $<TARGET_FILE:cluster_tests>)

if(STAGEFUSE_WITH_JSON AND STAGEFUSE_WITH_PARQUET AND STAGEFUSE_WITH_ZLIB AND STAGEFUSE_WITH_ZSTD)
  add_executable(cluster_format_tests formats.cpp)
  target_link_libraries(cluster_format_tests PRIVATE on_ranks test_support)
  target_compile_options(cluster_format_tests PRIVATE -O0)
  link_parquet(cluster_format_tests)
  add_cluster_test(formats ${launch} 3 $<TARGET_FILE:cluster_format_tests>)
  list(APPEND programs cluster_format_tests)
else()
  add_cluster_test("formats, which need their libraries" sh -c "exit ${skipped_exit_code}")
endif()

add_executable(cluster_program program.cpp)
target_link_libraries(cluster_program PRIVATE stagefuse::mpi)
add_cluster_test("whole programs" ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_programs.py
                 $<TARGET_FILE:cluster_program>)

add_executable(manual_cluster ${PROJECT_SOURCE_DIR}/examples/manual/cluster.cpp)
target_link_libraries(manual_cluster PRIVATE stagefuse::mpi)
target_compile_options(manual_cluster PRIVATE -O0)
add_cluster_test(manual ${launch} 3 $<TARGET_FILE:manual_cluster> WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples/manual)
set_tests_properties(cluster/manual PROPERTIES PASS_REGULAR_EXPRESSION "^2 on 3 ranks\n$")

if(STAGEFUSE_BUILD_EXAMPLES)
  set(STAGEFUSE_SPARK_PREFIX "" CACHE PATH "A conda prefix with pyspark and openjdk; the pipe's test skips without it")
  set(environment JAVA_HOME=${STAGEFUSE_SPARK_PREFIX}/lib/jvm)
  if(STAGEFUSE_SPARK_PREFIX)
    set(spark_python ${STAGEFUSE_SPARK_PREFIX}/bin/python)
  endif()
  add_cluster_test("a stage in Spark's pipe" ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_pipe.py
                   $<TARGET_FILE:pipe_stage> ${spark_python})
  list(APPEND programs pipe_stage)
endif()

add_custom_target(cluster_test_programs)
add_dependencies(cluster_test_programs ${programs} cluster_tests cluster_program manual_cluster)
