# Configure with -DREPOSITORY=<the URL or path of a clone> -DREVISION=<a commit, tag or branch>.
cmake_minimum_required(VERSION 3.21)
project(word_count LANGUAGES CXX)

add_executable(word_count ../../manual/word_count.cpp)

include(FetchContent)
FetchContent_Declare(stagefuse GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${REVISION})
FetchContent_MakeAvailable(stagefuse)
target_link_libraries(word_count PRIVATE stagefuse::stagefuse)
