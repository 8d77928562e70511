# devcheck_check_tests([TESTS name...]            by default all of this directory
#                      [FORBID_DEFAULT_INSTANCE]  everywhere, or
#                      [FORBID_REGIONS region...] only in these
#                      [NAME name]                of the test that gives the verdict: devcheck
#                      [OPTIONS word...])         for `devcheck report`
#
# The tests only gain variables that load the checker, so their commands, output and statuses stay
# as they were. A wrapper's status would be inverted by WILL_FAIL and ignored under
# PASS_REGULAR_EXPRESSION. One more test, which CTest runs after any of them, gives the verdict.
# Calls with one NAME share that test, and the first gives its OPTIONS.
if(CMAKE_VERSION VERSION_LESS 3.19)
  function(devcheck_check_tests)
    message(FATAL_ERROR "devcheck_check_tests needs CMake 3.19; `devcheck run -- ctest` does not")
  endfunction()
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.19)

function(devcheck_check_tests)
  # At the directory's end, so that later tests count and a later ENVIRONMENT does not undo ours.
  set(words)
  foreach(word IN LISTS ARGN)
    string(APPEND words " [==[${word}]==]")
  endforeach()
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _devcheck_check_tests ${words})")
endfunction()

function(_devcheck_add_verdict name run)
  get_property(command GLOBAL PROPERTY _devcheck_command)
  add_test(NAME "${name}.start" COMMAND sh -c [[rm -rf "$0" && mkdir -p "$0"]] "${run}")

  # Status 3 says that nothing, or not all, could be checked: no chosen test uses Kokkos, or one of
  # them aborts. That is a skip, and never a pass. --require makes it a failure.
  add_test(NAME "${name}" COMMAND sh -c [[
    [ -n "$(ls "$1")" ] || { echo "None of the tests that ran used Kokkos or a GPU."; exit 3; }
    exec "$0" report "$@"]] "${command}" "${run}" ${ARGN})
  if(NOT ARGN MATCHES "(^|;)--require")
    set_property(TEST "${name}" PROPERTY SKIP_RETURN_CODE 3)
  endif()

  set_property(TEST "${name}.start" PROPERTY FIXTURES_SETUP "devcheck:${name}")
  set_property(TEST "${name}" PROPERTY FIXTURES_CLEANUP "devcheck:${name}")
  set_property(GLOBAL APPEND PROPERTY _devcheck_own_tests "${name}" "${name}.start")
endfunction()

function(_devcheck_load_checker test)
  get_property(checker GLOBAL PROPERTY _devcheck_checker)
  get_property(before TEST "${test}" PROPERTY ENVIRONMENT)
  # Kokkos reads only the old name before 3.7, and warns of it since.
  set(name KOKKOS_TOOLS_LIBS)
  if(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 3.7)
    set(name KOKKOS_PROFILE_LIBRARY)
  endif()
  set(tools "${name}=${checker}")
  foreach(variable IN LISTS before)
    if(variable MATCHES "^(KOKKOS_TOOLS_LIBS|KOKKOS_PROFILE_LIBRARY)=(.+)")
      string(REPLACE ";" "\\;" tools "${CMAKE_MATCH_1}=${checker};${CMAKE_MATCH_2}")
    endif()
  endforeach()
  set_property(TEST "${test}" APPEND PROPERTY ENVIRONMENT "${tools}" "DEVCHECK_TEST=${test}" ${ARGN})
endfunction()

function(_devcheck_check_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg FORBID_DEFAULT_INSTANCE NAME "TESTS;FORBID_REGIONS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "devcheck_check_tests: unknown, or without a value: "
                        "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME devcheck)
  endif()
  if(NOT DEFINED arg_TESTS)
    get_property(arg_TESTS DIRECTORY PROPERTY TESTS)
  endif()
  get_property(own_tests GLOBAL PROPERTY _devcheck_own_tests)
  list(REMOVE_ITEM arg_TESTS ${own_tests} "")
  if(arg_TESTS STREQUAL "")
    message(WARNING "devcheck_check_tests: this directory has no add_test(). For tests that are "
                    "discovered later, use `devcheck run -- ctest`.")
    return()
  endif()

  set(run "${CMAKE_BINARY_DIR}/Testing/devcheck/${arg_NAME}")
  if(NOT arg_NAME IN_LIST own_tests)
    _devcheck_add_verdict("${arg_NAME}" "${run}" ${arg_OPTIONS})
  endif()

  set(variables "DEVCHECK_OUT=${run}")
  if(arg_FORBID_DEFAULT_INSTANCE OR DEFINED arg_FORBID_REGIONS)
    list(APPEND variables DEVCHECK_FORBID_DEFAULT_INSTANCE=1)
  endif()
  if(DEFINED arg_FORBID_REGIONS AND NOT arg_FORBID_DEFAULT_INSTANCE)
    list(JOIN arg_FORBID_REGIONS "\n" regions)
    list(APPEND variables "DEVCHECK_FORBID_REGIONS=${regions}")
  endif()
  foreach(test IN LISTS arg_TESTS)
    _devcheck_load_checker("${test}" ${variables})
    set_property(TEST "${test}" APPEND PROPERTY FIXTURES_REQUIRED "devcheck:${arg_NAME}")
  endforeach()
endfunction()

cmake_policy(POP)
