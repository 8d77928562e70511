# cmake -B build -DCMAKE_PREFIX_PATH='PREFIX;KOKKOS' && cmake --build build && build/default_stream
cmake_minimum_required(VERSION 3.16)
project(default_stream CXX)
find_package(Kokkos REQUIRED)
find_package(devcheck REQUIRED)

add_executable(default_stream default_stream.cpp)
target_link_libraries(default_stream PRIVATE Kokkos::kokkos devcheck::ref)
