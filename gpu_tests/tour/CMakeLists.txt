# Builds the tour from an installed devcheck, where there is no Bazel:
#     cmake -S PREFIX/share/devcheck/gpu_tests/tour -B build -DKokkos_ROOT=... && cmake --build build
#     PREFIX/lib/devcheck/gpu_tests/gpu_tests --tour --kokkos build/tour_kokkos
cmake_minimum_required(VERSION 3.16)
project(tour_kokkos LANGUAGES CXX)

find_package(Kokkos REQUIRED HINTS $ENV{KOKKOS_ROOT})
if(Kokkos_VERSION VERSION_LESS 4.0)
  message(FATAL_ERROR "The tour needs Kokkos 4.0 or later, not ${Kokkos_VERSION}.")
endif()
find_package(Threads REQUIRED)

# The part in C: main(), the fuzzer and its judges.
set(c_part ${CMAKE_CURRENT_SOURCE_DIR}/../../../../lib/devcheck/gpu_tests/libtour.a)
if(NOT EXISTS ${c_part})
  message(FATAL_ERROR "Build the copy that `./dev install PREFIX` puts in PREFIX/share.")
endif()
get_target_property(headers Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
list(GET headers 0 headers)

file(GLOB operations operations/*.cpp)
add_executable(tour_kokkos player.cpp ${operations})
target_compile_features(tour_kokkos PRIVATE cxx_std_17)
target_compile_definitions(tour_kokkos PRIVATE TOUR_KOKKOS_HEADERS="${headers}")
target_include_directories(tour_kokkos PRIVATE .)
target_link_libraries(tour_kokkos PRIVATE ${c_part} Kokkos::kokkos Threads::Threads ${CMAKE_DL_LIBS})
