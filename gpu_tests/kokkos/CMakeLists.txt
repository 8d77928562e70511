# Builds the Kokkos scenario where there is no Bazel:
#     cmake -S THIS_DIRECTORY -B build -DKokkos_ROOT=PREFIX && cmake --build build
#     gpu_tests --kokkos build/scenario_kokkos
cmake_minimum_required(VERSION 3.16)
project(scenario_kokkos LANGUAGES CXX)

find_package(Kokkos REQUIRED HINTS $ENV{KOKKOS_ROOT})
find_package(Threads REQUIRED)

add_executable(scenario_kokkos scenario.cpp)
target_compile_features(scenario_kokkos PRIVATE cxx_std_17)
target_link_libraries(scenario_kokkos PRIVATE Kokkos::kokkos Threads::Threads)
