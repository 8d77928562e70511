# Builds the scenario for a node's own CUDA or ROCm from an installed devcheck, with no Bazel:
#     cmake -S PREFIX/share/devcheck/gpu_tests/scenario -B build && cmake --build build
#     PREFIX/lib/devcheck/gpu_tests/gpu_tests --scenarios build
cmake_minimum_required(VERSION 3.17)
project(scenario LANGUAGES C CXX)

set(HIP_TARGETS gfx90a CACHE STRING "The AMD GPUs to build for, such as gfx90a;gfx942")
get_filename_component(prefix ../../../.. ABSOLUTE)
set(callbacks ${prefix}/lib/devcheck/gpu_tests/libscenario.a)
if(NOT EXISTS ${callbacks})
  message(FATAL_ERROR "Build the copy that is installed in PREFIX/share.")
endif()
file(CREATE_LINK ${prefix}/include/devcheck ${CMAKE_CURRENT_BINARY_DIR}/ref SYMBOLIC)
find_package(Threads REQUIRED)

# Only the kernel needs the vendor's compiler, which is the rest of the arguments.
function(add_scenario vendor runtime)
  add_custom_command(OUTPUT kernel_${vendor}.o DEPENDS kernel.cu VERBATIM
    COMMAND ${ARGN} -I${prefix}/share/devcheck -c ${CMAKE_CURRENT_SOURCE_DIR}/kernel.cu -o kernel_${vendor}.o)
  add_executable(scenario_${vendor} native.c kernel_${vendor}.o)
  set_target_properties(scenario_${vendor} PROPERTIES ENABLE_EXPORTS ON LINKER_LANGUAGE CXX)
  target_compile_definitions(scenario_${vendor} PRIVATE _GNU_SOURCE)
  target_include_directories(scenario_${vendor} PRIVATE ${prefix}/share/devcheck ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(scenario_${vendor} PRIVATE ${callbacks} ${runtime} Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_scenario(cuda CUDA::cudart ${CUDAToolkit_NVCC_EXECUTABLE} -Xcompiler=-fPIC)
endif()

set(rocm HINTS $ENV{ROCM_PATH} /opt/rocm)
find_program(HIPCC hipcc ${rocm} PATH_SUFFIXES bin)
find_library(HIP_RUNTIME amdhip64 ${rocm} PATH_SUFFIXES lib)
find_path(HIP_HEADERS hip/hip_runtime_api.h ${rocm} PATH_SUFFIXES include)
if(HIPCC AND HIP_RUNTIME AND HIP_HEADERS)
  list(TRANSFORM HIP_TARGETS PREPEND --offload-arch= OUTPUT_VARIABLE targets)
  add_scenario(hip ${HIP_RUNTIME} ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${HIPCC} -x hip -fPIC ${targets})
  target_compile_definitions(scenario_hip PRIVATE GPU_TESTS_HIP __HIP_PLATFORM_AMD__)
  target_include_directories(scenario_hip PRIVATE ${HIP_HEADERS})
elseif(NOT CUDAToolkit_FOUND)
  message(FATAL_ERROR "Found neither CUDA nor ROCm. Put nvcc or hipcc on PATH.")
endif()
