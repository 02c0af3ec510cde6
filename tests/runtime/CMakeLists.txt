add_subdirectory(drivers)

cleat_test(cache cache_test.c)
target_compile_definitions(test_cache PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
cleat_test(fitness fitness_test.c)
cleat_test(janitor janitor_test.c)
cleat_test(no_gpu no_gpu_test.c)
cleat_test(pending_map pending_map_test.c)
cleat_test(program_devices program_devices_test.c)

add_subdirectory(fake_gpu)
foreach(name buffer engine kernel pool program round_trip)
  cleat_fake_gpu_test(${name} ${name}_test.c)
endforeach()
