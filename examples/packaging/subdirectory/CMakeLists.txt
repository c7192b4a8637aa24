# Configure with -DCHECKOUT=<a checkout, a submodule or an unpacked source archive>.
cmake_minimum_required(VERSION 3.21)
project(word_count LANGUAGES CXX)

add_executable(word_count ../../manual/word_count.cpp)

add_subdirectory(${CHECKOUT} stagefuse)
target_link_libraries(word_count PRIVATE stagefuse::stagefuse)
