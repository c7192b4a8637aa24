# Uses an installed stagefuse, whether `cmake --install`, vcpkg or Conan put it there.
cmake_minimum_required(VERSION 3.21)
project(word_count LANGUAGES CXX)

add_executable(word_count ../../manual/word_count.cpp)

find_package(stagefuse 0.1 CONFIG REQUIRED)
target_link_libraries(word_count PRIVATE stagefuse::stagefuse)
