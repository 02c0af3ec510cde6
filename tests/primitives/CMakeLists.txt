cleat_test_program(array array_test.c)
target_compile_options(test_array PRIVATE -ffp-contract=off)
foreach(isa portable avx2 avx512)
  cleat_test_run(array_${isa} COMMAND test_array ${isa} ENVIRONMENT CLEAT_ISA=${isa})
endforeach()

cleat_test_program(device_scan device_scan_test.c scan_reference.c)
