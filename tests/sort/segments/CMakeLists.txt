cleat_test_program(segments_device device_test.c batches.c)
cleat_test_run(segments_device COMMAND test_segments_device 100000 f32 u32 i32 LABELS no-sanitizer)
