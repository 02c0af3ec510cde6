add_library(match_harness STATIC harness.c)
target_link_libraries(match_harness PUBLIC test_support)

foreach(name calls limits memory results saved)
  cleat_test_program(match_${name} ${name}_test.c)
  target_link_libraries(test_match_${name} PRIVATE match_harness)
  cleat_test_run(match_${name} COMMAND test_match_${name} ENVIRONMENT CLEAT_DEVICE=host)
endforeach()
set_property(TEST match_limits APPEND PROPERTY LABELS long)

target_compile_definitions(test_match_saved PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
target_include_directories(test_match_saved SYSTEM PRIVATE ${CLEAT_XXHASH_INCLUDE})
cleat_fail_allocations(test_match_memory)

cleat_fake_gpu_test(match_faults faults_test.c)
target_link_libraries(test_match_faults PRIVATE match_harness)

# Tiny sizes make short texts reach the nodes that have no row, and cross windows, uploads and batches.
set(tiny "match.row_bytes=64 match.local_bytes=16 match.window_bytes=200 match.upload_bytes=150 match.batch_hits=37")
cleat_test_run(match_device COMMAND test_match_results 10 ENVIRONMENT CLEAT_DEVICE=opencl-cpu)
cleat_test_run(match_device_tiny COMMAND test_match_results 3 LABELS no-sanitizer
               ENVIRONMENT CLEAT_DEVICE=opencl-cpu POCL_MAX_WORK_GROUP_SIZE=4 "CLEAT_TUNING=${tiny}")
cleat_test_run(match_device_little_local COMMAND test_match_results 5 LABELS no-sanitizer
               ENVIRONMENT CLEAT_DEVICE=opencl-cpu CLEAT_TUNING=match.local_bytes=64)
cleat_oclgrind_run(match_device COMMAND test_match_results 0 OPTIONS --max-wgsize 4)
cleat_test_run(match_gpu COMMAND test_match_results 50 ENVIRONMENT CLEAT_DEVICE=gpu LABELS gpu no-sanitizer)
cleat_test_run(match_gpu_tiny COMMAND test_match_results 3 ENVIRONMENT CLEAT_DEVICE=gpu "CLEAT_TUNING=${tiny}"
               LABELS gpu no-sanitizer)
foreach(name calls limits)
  cleat_test_run(match_device_${name} COMMAND test_match_${name} ENVIRONMENT CLEAT_DEVICE=opencl-cpu LABELS no-sanitizer)
  cleat_test_run(match_gpu_${name} COMMAND test_match_${name} ENVIRONMENT CLEAT_DEVICE=gpu LABELS gpu no-sanitizer)
endforeach()
