# Runs on Oclgrind, a simulator that checks every access of a kernel.
find_program(CLEAT_OCLGRIND oclgrind)
find_library(CLEAT_OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)
option(CLEAT_TEST_UNINITIALISED "Add the slow runs that look for uninitialised values" OFF)

if(CLEAT_TEST_UNINITIALISED)
  add_library(exact_shadows MODULE ${CMAKE_CURRENT_LIST_DIR}/exact_shadows.c)
  target_compile_definitions(exact_shadows PRIVATE OCLGRIND_ICD="${CLEAT_OCLGRIND_ICD}")
  target_include_directories(exact_shadows PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(exact_shadows SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
  target_link_libraries(exact_shadows PRIVATE ${CMAKE_DL_LIBS})
endif()

# cleat_oclgrind_run(NAME COMMAND program word... [OPTIONS option...] [ENVIRONMENT NAME=value...] [ONLY check])
# registers runs that any report fails, such as of an access out of bounds: NAME_races, and if
# CLEAT_TEST_UNINITIALISED is set, NAME_uninitialised. Kernels that wait for other groups are for that check ONLY: the
# words by which they signal count as races.
function(cleat_oclgrind_run name)
  cmake_parse_arguments(PARSE_ARGV 1 run "" ONLY "COMMAND;OPTIONS;ENVIRONMENT")
  list(POP_FRONT run_COMMAND program)
  set(races --data-races)
  # This check knows neither the instructions that LLVM 14's optimiser makes, nor those that its inliner does.
  set(uninitialised --uninitialized --build-options "-O0 -Dalways_inline=unused"
                    env -u LD_PRELOAD OCL_ICD_VENDORS=$<TARGET_FILE:exact_shadows>)
  foreach(check races uninitialised)
    if(NOT check MATCHES "^${run_ONLY}" OR (check MATCHES "^uninitialised" AND NOT CLEAT_TEST_UNINITIALISED))
      continue()
    endif()
    set(command ${CLEAT_OCLGRIND} --num-threads 1 ${run_OPTIONS} ${${check}} $<TARGET_FILE:${program}> ${run_COMMAND})
    if(NOT CLEAT_OCLGRIND)
      set(command sh -c "echo skipped: Oclgrind is not installed && exit 77")
    endif()
    cleat_test_run(${name}_${check} COMMAND ${command} ENVIRONMENT CLEAT_DEVICE=oclgrind ${run_ENVIRONMENT}
                   LABELS no-sanitizer oclgrind ${check})
    set_tests_properties(${name}_${check} PROPERTIES FAIL_REGULAR_EXPRESSION "Kernel: ;OCLGRIND FATAL")
  endforeach()
endfunction()
