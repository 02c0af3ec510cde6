cleat_test_program(array array_test.c)
target_compile_options(test_array PRIVATE -ffp-contract=off)
foreach(isa portable avx2 avx512)
  cleat_test_run(array_${isa} COMMAND test_array ${isa} ENVIRONMENT CLEAT_ISA=${isa})
endforeach()

cleat_test(scan scan_test.c scan_reference.c)
cleat_test(scan_buffer scan_buffer_test.c scan_reference.c)
cleat_test_run(scan_buffer_gpu COMMAND test_scan_buffer ENVIRONMENT CLEAT_DEVICE=gpu LABELS gpu no-sanitizer)

# Each width, of floats or integers and for sums or not, is another compilation. Oclgrind's are quick, so it takes
# them all, and PoCL a few.
cleat_test_program(device_scan device_scan_test.c scan_reference.c)
cleat_test_run(device_scan COMMAND test_device_scan 1500000 f32+ LABELS no-sanitizer)
cleat_test_run(device_scan_single_pass COMMAND test_device_scan 40000 f64max f64min LABELS no-sanitizer
               ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=1 "CLEAT_TUNING=scan.single_pass=1 scan.item_vectors=1")
cleat_oclgrind_run(device_scan COMMAND test_device_scan 200 all OPTIONS --max-wgsize 2)
cleat_oclgrind_run(device_scan_16_kib COMMAND test_device_scan 11000 f32+ OPTIONS --local-mem-size 16384
                   ENVIRONMENT CLEAT_TUNING=scan.doubles=0)
cleat_oclgrind_run(device_scan_single_pass COMMAND test_device_scan 600 f32+ i64max OPTIONS --max-wgsize 2
                   ENVIRONMENT "CLEAT_TUNING=scan.single_pass=1 scan.item_vectors=1" ONLY uninitialised)
cleat_test_run(device_scan_gpu COMMAND test_device_scan 1000000 all ENVIRONMENT CLEAT_DEVICE=gpu LABELS gpu no-sanitizer)
cleat_test_run(device_scan_gpu_long COMMAND test_device_scan 60000000 f32+ u64max ENVIRONMENT CLEAT_DEVICE=gpu
               LABELS gpu no-sanitizer)
cleat_test_run(device_scan_gpu_two_passes COMMAND test_device_scan 9000000 f64+ i16min LABELS gpu no-sanitizer
               ENVIRONMENT CLEAT_DEVICE=gpu "CLEAT_TUNING=scan.single_pass=0 scan.items=16")
