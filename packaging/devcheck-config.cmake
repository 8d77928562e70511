# find_package(devcheck) gives:
#   devcheck::ref, devcheck::guard        libraries to link
#   devcheck::devcheck                    the command, for add_test()
#   devcheck::checker, devcheck::sampler  Kokkos tools, for $<TARGET_FILE:...>
#   devcheck_check_tests()                puts tests under the checker
include("${CMAKE_CURRENT_LIST_DIR}/devcheck-config-tests.cmake")
if(TARGET devcheck::ref)
  return()
endif()
get_filename_component(_devcheck_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_devcheck_prefix "${_devcheck_prefix}/../../.." ABSOLUTE)

add_library(devcheck::ref STATIC IMPORTED)
add_library(devcheck::guard STATIC IMPORTED)
add_library(devcheck::checker MODULE IMPORTED)
add_library(devcheck::sampler MODULE IMPORTED)
add_executable(devcheck::devcheck IMPORTED)

function(_devcheck_locate name path)
  set_property(TARGET devcheck::${name} PROPERTY IMPORTED_LOCATION "${_devcheck_prefix}/${path}")
endfunction()
_devcheck_locate(ref lib/libdevcheck_ref.a)
_devcheck_locate(guard lib/libdevcheck_guard.a)
_devcheck_locate(checker lib/libdevcheck.so)
_devcheck_locate(sampler lib/libdevcheck_sampler.so)
_devcheck_locate(devcheck bin/devcheck)

# Imported targets are not seen outside the directory that found them.
set_property(GLOBAL PROPERTY _devcheck_command "${_devcheck_prefix}/bin/devcheck")
set_property(GLOBAL PROPERTY _devcheck_checker "${_devcheck_prefix}/lib/libdevcheck.so")

set_property(TARGET devcheck::ref devcheck::guard
  PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${_devcheck_prefix}/include")
set_property(TARGET devcheck::guard PROPERTY INTERFACE_LINK_LIBRARIES ${CMAKE_DL_LIBS} pthread)
unset(_devcheck_prefix)
