add_subdirectory(host)

cleat_test_program(device_sort device_sort_test.c)
cleat_fake_gpu_test(sort_faults faults_test.c)
