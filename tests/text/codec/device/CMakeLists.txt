add_library(codec_twin STATIC twin.c)
target_link_libraries(codec_twin PUBLIC codec_harness)

foreach(name calls faults kernels large)
  cleat_test_program(codec_device_${name} ${name}_test.c)
  target_link_libraries(test_codec_device_${name} PRIVATE codec_twin)
endforeach()
target_link_libraries(test_codec_device_faults PRIVATE fake_gpu_fixture)
cleat_test_program(codec_device_damage ../damage_test.c shadow.c)
target_link_libraries(test_codec_device_damage PRIVATE codec_twin)
target_link_options(test_codec_device_damage PRIVATE LINKER:--wrap=unpack_by)

# The first two share PoCL's compilations, and so do the next two.
set(pieces "CLEAT_TUNING=codec.unpack_blocks=2 codec.pack_blocks=3 codec.relay_blocks=4")
cleat_test_run(codec_device_calls COMMAND test_codec_device_calls ENVIRONMENT ${pieces} LABELS long)
cleat_test_run(codec_device_damage COMMAND test_codec_device_damage ENVIRONMENT ${pieces} TEST_STRIDE=23
               LABELS no-sanitizer)
cleat_test_run(codec_device_faults COMMAND test_codec_device_faults)
cleat_test_run(codec_device_kernels COMMAND test_codec_device_kernels 200000 LABELS no-sanitizer
               ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=16)

cleat_oclgrind_run(codec_device COMMAND test_codec_device_kernels 1100 ENVIRONMENT TEST_DEVICE=oclgrind
                   OPTIONS --max-wgsize 4 --local-mem-size 16384)
cleat_oclgrind_run(codec_device_unaligned COMMAND test_codec_device_kernels 300 unaligned ENVIRONMENT TEST_DEVICE=oclgrind
                   OPTIONS --max-wgsize 1)

function(codec_gpu_run name program)
  cleat_test_run(codec_gpu_${name} COMMAND test_codec_device_${program} ${ARGN} LABELS gpu no-sanitizer)
  set_property(TEST codec_gpu_${name} APPEND PROPERTY ENVIRONMENT TEST_DEVICE=gpu TEST_STRIDE=3)
endfunction()
foreach(name calls damage kernels large)
  codec_gpu_run(${name} ${name})
endforeach()
codec_gpu_run(unaligned kernels 400000 unaligned)
codec_gpu_run(pieces calls)
set_property(TEST codec_gpu_pieces APPEND PROPERTY ENVIRONMENT ${pieces})
