cmake_minimum_required(VERSION 3.16)
project(consumer C)
find_package(devcheck 1.0 REQUIRED)

add_executable(use use.c)
target_link_libraries(use PRIVATE devcheck::guard devcheck::ref)

enable_testing()
add_test(NAME use COMMAND use)
add_test(NAME command COMMAND devcheck::devcheck rules)
add_test(NAME tools COMMAND ls $<TARGET_FILE:devcheck::checker> $<TARGET_FILE:devcheck::sampler>)
