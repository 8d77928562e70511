cmake_minimum_required(VERSION 3.16)
project(two_gpus CXX)

find_package(Kokkos 4.3 REQUIRED)
add_executable(two_gpus two_gpus.cpp)
target_link_libraries(two_gpus PRIVATE Kokkos::kokkos)
