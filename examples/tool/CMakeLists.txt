# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.20)
project(kernel_counter C)

add_library(kernel_counter MODULE kernel_counter.c)

enable_testing()
find_program(DEVCHECK devcheck REQUIRED)
add_test(NAME conform
         COMMAND ${DEVCHECK} conform $<TARGET_FILE:kernel_counter> --junit conform.xml)
