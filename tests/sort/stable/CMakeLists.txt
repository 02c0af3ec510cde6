cleat_test(stable_front front_test.c trial.c)
cleat_fake_gpu_test(stable_faults faults_test.c trial.c)

cleat_test(stable_buffer buffer_test.c trial.c)
cleat_test_run(stable_buffer_gpu COMMAND test_stable_buffer ENVIRONMENT CLEAT_DEVICE=gpu LABELS gpu no-sanitizer)

# Each pair of widths and each group size is another compilation, so the runs share the types out.
cleat_test_program(stable_device device_test.c trial.c)
set(wide_places CLEAT_TUNING=stable.most_narrow=0)
cleat_test_run(stable_device COMMAND test_stable_device 70000 4 i32 f32 LABELS no-sanitizer)
cleat_test_run(stable_device_items_128 COMMAND test_stable_device 35000 8 u64 i64 f64
               ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=128 LABELS no-sanitizer)
cleat_test_run(stable_device_items_64 COMMAND test_stable_device 17000 8 u16 i16
               ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=64 "${wide_places} stable.chained=1" LABELS no-sanitizer)
cleat_test_run(stable_device_items_1 COMMAND test_stable_device 3000 4 u8 i8
               ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=1)

foreach(bytes 4 8)
  foreach(types "u8;i8" "u16;i16" "u32;i32;f32" "u64;i64;f64")
    list(GET types 0 first)
    cleat_test_run(stable_device_gpu_${first}_${bytes} COMMAND test_stable_device 1000000 ${bytes} ${types}
                   ENVIRONMENT CLEAT_DEVICE=gpu LABELS gpu no-sanitizer)
  endforeach()
endforeach()
cleat_test_run(stable_device_gpu_wide_places COMMAND test_stable_device 1000000 8 f32 LABELS gpu no-sanitizer
               ENVIRONMENT CLEAT_DEVICE=gpu ${wide_places})
cleat_test_run(stable_device_gpu_small_groups COMMAND test_stable_device 1000000 4 f32 LABELS gpu no-sanitizer
               ENVIRONMENT CLEAT_DEVICE=gpu "CLEAT_TUNING=stable.items=16 stable.chained=0")

cleat_test_program(stable_races races_test.c trial.c)
cleat_oclgrind_run(stable COMMAND test_stable_races OPTIONS --max-wgsize 16 --local-mem-size 16384
                   ENVIRONMENT CLEAT_TUNING=stable.chunks_per_unit=2)
cleat_oclgrind_run(stable_chained COMMAND test_stable_races OPTIONS --max-wgsize 4
                   ENVIRONMENT CLEAT_TUNING=stable.chained=1 ONLY uninitialised)
