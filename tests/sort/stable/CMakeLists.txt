cleat_test_program(stable_device device_test.c trial.c)
cleat_test_run(stable_device COMMAND test_stable_device 100000 4 u32 f32 LABELS no-sanitizer)
