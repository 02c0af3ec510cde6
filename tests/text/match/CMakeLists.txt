add_library(match_harness STATIC harness.c)
target_link_libraries(match_harness PUBLIC test_support)

foreach(name calls limits memory results saved)
  cleat_test_program(match_${name} ${name}_test.c)
  target_link_libraries(test_match_${name} PRIVATE match_harness)
  cleat_test_run(match_${name} COMMAND test_match_${name} ENVIRONMENT CLEAT_DEVICE=host)
endforeach()

target_compile_definitions(test_match_saved PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
target_include_directories(test_match_saved SYSTEM PRIVATE ${CLEAT_XXHASH_INCLUDE})
foreach(name allocate allocate_bulk allocate_zeroed reallocate)
  target_link_options(test_match_memory PRIVATE LINKER:--wrap=cleat_${name})
endforeach()
