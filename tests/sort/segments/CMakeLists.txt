cleat_test(segments_host host_test.c batches.c)
cleat_fake_gpu_test(segments_faults faults_test.c batches.c)

# Each key width and group size is another compilation, so most runs on PoCL share the fake GPU's.
cleat_test_program(segments_buffer buffer_test.c)
cleat_test_run(segments_buffer COMMAND test_segments_buffer ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=64)
cleat_test_run(segments_buffer_gpu COMMAND test_segments_buffer ENVIRONMENT CLEAT_DEVICE=gpu LABELS gpu no-sanitizer)

cleat_test_program(segments_device device_test.c batches.c)
cleat_test_run(segments_device COMMAND test_segments_device 50000 f32 u32 i32 ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=64
               LABELS no-sanitizer)
cleat_oclgrind_run(segments_device COMMAND test_segments_device 400 i8 u16 f64 OPTIONS --max-wgsize 4)
cleat_oclgrind_run(segments_device_items_1 COMMAND test_segments_device 200 i64 OPTIONS --max-wgsize 1)
foreach(types "u8;i16" "f32;u32;i32" "f64;u64;i64")
  list(GET types 0 first)
  cleat_test_run(segments_device_gpu_${first} COMMAND test_segments_device 1500000 ${types} ENVIRONMENT CLEAT_DEVICE=gpu
                 LABELS gpu no-sanitizer)
endforeach()
cleat_test_run(segments_device_gpu_small_groups COMMAND test_segments_device 300000 f32 LABELS gpu no-sanitizer
               ENVIRONMENT CLEAT_DEVICE=gpu CLEAT_TUNING=segments.items=16)
