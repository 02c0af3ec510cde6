if(CMAKE_CROSSCOMPILING)
  include(platforms/Cross.cmake)
else()
  find_path(CLEAT_CMOCKA_INCLUDE cmocka.h REQUIRED)
  find_library(CLEAT_CMOCKA_LIBRARY cmocka REQUIRED)
endif()

add_library(test_support STATIC $<IF:$<PLATFORM_ID:Windows>,platforms/windows,support>/folder.c
            support/gates.c support/keys.c support/sorting.c)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_include_directories(test_support SYSTEM PUBLIC ${CLEAT_CMOCKA_INCLUDE} ${CLEAT_OPENCL_INCLUDE})
target_link_libraries(test_support PUBLIC cleat_static ${CLEAT_CMOCKA_LIBRARY} Threads::Threads m)

# cleat_test_program(NAME SOURCE...) builds bin/test_NAME, which can reach the library's internals.
function(cleat_test_program name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_support)
endfunction()

set(CLEAT_TEST_CACHE /dev/null/none CACHE PATH "The tests' program cache, for a driver with none of its own")

# cleat_test_run(NAME COMMAND word... [ENVIRONMENT NAME=value...] [LABELS label...]) registers one run.
# A run that exits with 77 was skipped. The program cache is off unless a test names a folder: PoCL has a cache of its
# own, and to hand out a binary for ours it compiles every kernel a second time.
# A run labelled no-sanitizer is never instrumented; one labelled long is, but only by ./dev test long.
function(cleat_test_run name)
  cmake_parse_arguments(PARSE_ARGV 1 run "" "" "COMMAND;ENVIRONMENT;LABELS")
  if(CMAKE_CROSSCOMPILING)
    cleat_adapt_run(${name})
  endif()
  add_test(NAME ${name} COMMAND ${run_COMMAND})
  set(environment CLEAT_CACHE_DIR=${CLEAT_TEST_CACHE}
                  LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/leaks.supp ${run_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${run_LABELS}" SKIP_RETURN_CODE 77
                                          TIMEOUT 600)
endfunction()

include(runtime/oclgrind/Oclgrind.cmake)

# cleat_wrap_allocations(TARGET FUNCTION...) sends calls of these functions of base/memory.h to the program's own
# __wrap_FUNCTION. Not every linker can, so a cross build gives the program a copy of that file under other names.
function(cleat_wrap_allocations target)
  set(copy "")
  foreach(name ${ARGN})
    if(CMAKE_CROSSCOMPILING)
      string(APPEND copy "#define ${name} __real_${name}\n")
      target_compile_definitions(${target} PRIVATE __wrap_${name}=${name})
    else()
      target_link_options(${target} PRIVATE LINKER:--wrap=${name})
    endif()
  endforeach()
  if(copy)
    file(CONFIGURE OUTPUT ${target}_memory.c CONTENT "${copy}#include \"base/memory.c\"\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}_memory.c)
  endif()
endfunction()

# cleat_fail_allocations(TARGET) sends the library's allocations through support/failing_memory.h.
function(cleat_fail_allocations target)
  cleat_wrap_allocations(${target} cleat_allocate cleat_allocate_bulk cleat_allocate_zeroed cleat_reallocate)
endfunction()

# cleat_test(NAME SOURCE...) does both, for a program that runs once.
function(cleat_test name)
  cleat_test_program(${name} ${ARGN})
  cleat_test_run(${name} COMMAND test_${name})
endfunction()

foreach(folder base runtime primitives sort text/strings text/match text/codec cli concurrency fuzz manual soak sweeps)
  add_subdirectory(${folder})
endforeach()
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(platforms)
endif()
