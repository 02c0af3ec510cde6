add_subdirectory(host)

cleat_test_program(device_sort device_sort_test.c)
