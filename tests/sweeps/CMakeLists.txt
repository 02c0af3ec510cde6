add_library(operations STATIC codec.c inputs.c match.c numbers.c operation.c runtime.c scarcity.c)
target_link_libraries(operations PUBLIC fake_gpu_fixture)
foreach(name malloc calloc realloc posix_memalign strndup asprintf free mmap64 munmap pthread_create)
  target_link_options(operations INTERFACE LINKER:--wrap=${name})
endforeach()

foreach(name discovery faults poses)
  cleat_test_program(sweep_${name} ${name}_test.c)
  target_link_libraries(test_sweep_${name} PRIVATE operations)
endforeach()
cleat_test_run(sweep_faults COMMAND test_sweep_faults)
# It takes the longest, so it starts first.
set_property(TEST sweep_faults PROPERTY COST 60)
cleat_test_run(sweep_poses COMMAND test_sweep_poses LABELS no-sanitizer)
target_compile_definitions(test_sweep_faults PRIVATE HEADERS="${PROJECT_SOURCE_DIR}/include/cleat")

# Its inputs are larger than 32 bits can address.
if(CMAKE_SIZEOF_VOID_P EQUAL 8)
  cleat_test_program(sweep_limits limits_test.c)
  cleat_test_run(sweep_limits COMMAND test_sweep_limits LABELS no-sanitizer)
endif()

# localedef ends with 1 for the categories that are left out. Without it, that one test says that it was skipped.
find_program(CLEAT_LOCALEDEF localedef)
if(CLEAT_LOCALEDEF)
  execute_process(COMMAND ${CLEAT_LOCALEDEF} --quiet -c -f ./comma.charmap -i ./comma.locale ${CMAKE_CURRENT_BINARY_DIR}/comma
                  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endif()
target_compile_definitions(test_sweep_poses PRIVATE LOCALES="${CMAKE_CURRENT_BINARY_DIR}")
