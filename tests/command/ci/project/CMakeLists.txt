# A library that must stay off the default stream, with 200 tests. Without -DKokkos_ROOT it is built
# on a stand-in for Kokkos.
cmake_minimum_required(VERSION 3.20)
project(solver CXX)

add_library(solver solver.cpp)
if(Kokkos_ROOT)
  find_package(Kokkos REQUIRED)
  target_link_libraries(solver PRIVATE Kokkos::kokkos)
else()
  target_sources(solver PRIVATE stand_in/Kokkos_Core.cpp)
  target_include_directories(solver PRIVATE stand_in)
  target_link_libraries(solver PRIVATE ${CMAKE_DL_LIBS})
endif()
add_executable(solver_test solver_test.cpp)
target_link_libraries(solver_test PRIVATE solver)

enable_testing()
foreach(size RANGE 1 200)
  add_test(NAME solve.${size} COMMAND solver_test ${size})
endforeach()
