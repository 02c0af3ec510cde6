# cmocka cannot jump out of a failure on another thread, or in a child, so these abort.
function(concurrency_test name)
  cleat_test_program(${name} ${name}_test.c ${ARGN})
  target_link_libraries(test_${name} PRIVATE fake_gpu_fixture codec_harness match_harness)
  cleat_test_run(${name} COMMAND test_${name} LABELS no-sanitizer
                 ENVIRONMENT CMOCKA_TEST_ABORT=1 CLEAT_DEVICE=host TSAN_OPTIONS=halt_on_error=1)
endfunction()

concurrency_test(sharing jobs.c)
concurrency_test(fork jobs.c)
target_link_options(test_fork PRIVATE LINKER:--wrap=cleat_automaton_create)
concurrency_test(cold_cache)
target_link_options(test_cold_cache PRIVATE LINKER:--wrap=write)
