add_library(codec_harness STATIC harness.c)
target_link_libraries(codec_harness PUBLIC test_support)

foreach(name calls damage dictionary large memory packing samples table)
  cleat_test_program(codec_${name} ${name}_test.c)
  target_link_libraries(test_codec_${name} PRIVATE codec_harness)
  cleat_test_run(codec_${name} COMMAND test_codec_${name} ENVIRONMENT CLEAT_DEVICE=host)
endforeach()
cleat_fail_allocations(test_codec_memory)
set_property(TEST codec_packing APPEND PROPERTY LABELS long)
set_property(TEST codec_large APPEND PROPERTY LABELS no-sanitizer)
target_compile_definitions(test_codec_samples PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

foreach(name damage samples)
  cleat_test_run(codec_${name}_portable COMMAND test_codec_${name} ENVIRONMENT CLEAT_DEVICE=host CLEAT_ISA=portable)
endforeach()
cleat_test_run(codec_reference ENVIRONMENT CLEAT_DEVICE=host CLEAT_WRITE_SAMPLES=$<TARGET_FILE:test_codec_samples>
               COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/reference_test.py)
add_subdirectory(device)
