# Which runs of the tests a cross build makes, in CMAKE_CROSSCOMPILING_EMULATOR. The others say that they were skipped.
# The target platform_tests builds their programs.
set(CLEAT_CMOCKA_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/include)
set(CLEAT_CMOCKA_LIBRARY "")
add_custom_target(platform_tests DEPENDS cleat_command)
# Quicker to compile. Only so does a level get past zig.
add_compile_options("SHELL:-Xclang -O1")

set(portable_runs
  accessor error array_portable scan host_sort_portable host_stable_portable segments_host sort_schedule string_table
  match_calls match_memory match_results match_saved codec_calls codec_dictionary codec_memory codec_packing
  codec_samples codec_table cli_floats cli_scan alignment platform_command)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND portable_runs array_avx2 host_sort_avx2 host_stable_avx2)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  list(APPEND portable_runs host_sort_neon host_stable_neon)
endif()
set(skipped_cases "")
if(WIN32)
  # Wine's OpenCL.dll leads to PoCL.
  list(APPEND portable_runs windows sort_front match_device codec_device_calls manual)
  list(APPEND skipped_cases lines_come_from_a_pipe_of_any_length)
  add_compile_options("SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/windows/environment.h")
else()
  list(APPEND portable_runs cache cpu memory threads driver_discovery driver_dispatch driver_signals)
endif()
if(zig_target MATCHES musl)
  # The test's driver is found by its soname, which musl ignores.
  list(APPEND skipped_cases nvidia_is_found_without_an_icd_file)
endif()
if(CMAKE_CROSSCOMPILING_EMULATOR MATCHES qemu)
  # It ignores madvise, and cannot start a thread after a fork.
  list(APPEND skipped_cases bulk_memory_is_aligned_and_large_blocks_go_back_to_the_system
       the_child_of_a_fork_gets_new_threads)
endif()

# Sets `run_COMMAND` and `run_ENVIRONMENT` for cleat_test_run.
macro(cleat_adapt_run name)
  set_property(GLOBAL APPEND PROPERTY cleat_runs ${name})
  list(GET run_COMMAND 0 program)
  if(NOT ${name} IN_LIST portable_runs)
    set(run_COMMAND sh -c "echo skipped: only the native build runs this && exit 77")
  elseif(TARGET ${program})
    add_dependencies(platform_tests ${program})
  endif()
  list(JOIN skipped_cases " " cases)
  list(APPEND run_ENVIRONMENT "CLEAT_SKIP=${cases}")
endmacro()
