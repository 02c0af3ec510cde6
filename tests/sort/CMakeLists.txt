add_subdirectory(host)
add_subdirectory(segments)
add_subdirectory(stable)

cleat_test(sort_front front_test.c)
cleat_test(sort_schedule schedule_test.c)
cleat_fake_gpu_test(sort_faults faults_test.c)
set_property(TEST sort_faults APPEND PROPERTY LABELS long)
cleat_fake_gpu_test(sort_pieces pieces_test.c)

cleat_test(sort_buffer buffer_test.c)
# With freed memory scribbled on, so that a driver's use of it shows.
cleat_test_run(sort_buffer_gpu COMMAND test_sort_buffer ENVIRONMENT CLEAT_DEVICE=gpu MALLOC_PERTURB_=165
               LABELS gpu no-sanitizer)

# Each key width and group size is another compilation, so the runs share the types out. With small groups and few
# bins, short inputs reach the deep levels and the merge of pieces. Some runs estimate the first level however short the
# input is, and some of those so carelessly that its bins overflow.
set(estimated "sort.least_estimated_keys=1")
set(careless "${estimated} sort.estimate_deviations=0")
cleat_test_program(device_sort device_sort_test.c)
cleat_test_run(device_sort COMMAND test_device_sort 540000 u32 f32 f64 LABELS no-sanitizer)
cleat_test_run(device_sort_items_128 COMMAND test_device_sort 100000 i32 ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=128
               LABELS no-sanitizer)
cleat_test_run(device_sort_items_64 COMMAND test_device_sort 200000 u64 u16
               ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=64 "CLEAT_TUNING=sort.bins=16 ${estimated}" LABELS no-sanitizer)
cleat_test_run(device_sort_items_1 COMMAND test_device_sort 106000 f32 i8 ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=1)
cleat_test_run(device_sort_overflow COMMAND test_device_sort 100000 u64 LABELS no-sanitizer
               ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=64 "CLEAT_TUNING=sort.bins=16 ${careless}")
foreach(type i8 u16 i32 u32 f32 i64 u64 f64)
  cleat_test_run(device_sort_gpu_${type} COMMAND test_device_sort 2200000 ${type} ENVIRONMENT CLEAT_DEVICE=gpu
                 LABELS gpu no-sanitizer)
endforeach()
cleat_test_run(device_sort_gpu_small_groups COMMAND test_device_sort 1900000 f32 LABELS gpu no-sanitizer
               ENVIRONMENT CLEAT_DEVICE=gpu "CLEAT_TUNING=sort.tile.items=16 sort.partition.items=16 sort.bins=64")
foreach(manner estimated careless)
  cleat_test_run(device_sort_gpu_${manner} COMMAND test_device_sort 2200000 u32 f64 LABELS gpu no-sanitizer
                 ENVIRONMENT CLEAT_DEVICE=gpu "CLEAT_TUNING=sort.tile.items=32 ${${manner}}")
endforeach()

cleat_oclgrind_run(device_sort COMMAND test_device_sort 1400 f64 OPTIONS --max-wgsize 8
                   ENVIRONMENT "CLEAT_TUNING=sort.bins=8 ${careless}")
cleat_oclgrind_run(device_sort_16_kib COMMAND test_device_sort 2100 i32 OPTIONS --local-mem-size 16384
                   --max-wgsize 64 ONLY races)
