# cmake -S . -B build --toolchain aarch64.cmake && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.21)
project(clock C CXX)

add_library(duration STATIC duration.c)
add_executable(clock main.cpp ${BOARD_SOURCES})
target_link_libraries(clock duration)

enable_testing()
add_test(NAME clock COMMAND clock)
set_tests_properties(clock PROPERTIES PASS_REGULAR_EXPRESSION "^00:00:59\n01:01:01\n23:59:59\n$")
