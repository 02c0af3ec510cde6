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

# One group size lets these share PoCL's compilations, which it would repeat to hand out a binary for the program cache.
set(pocl POCL_MAX_WORK_GROUP_SIZE=64 CLEAT_CACHE_DIR=/dev/null/none)
set(pieces "CLEAT_TUNING=codec.unpack_blocks=2 codec.pack_blocks=3 codec.relay_blocks=4")
cleat_test_run(codec_device_calls COMMAND test_codec_device_calls ENVIRONMENT ${pocl} ${pieces})
cleat_test_run(codec_device_damage COMMAND test_codec_device_damage ENVIRONMENT ${pocl} ${pieces} TEST_STRIDE=13
               LABELS no-sanitizer)
cleat_test_run(codec_device_faults COMMAND test_codec_device_faults ENVIRONMENT ${pocl})
cleat_test_run(codec_device_kernels COMMAND test_codec_device_kernels 400000 ENVIRONMENT ${pocl} LABELS no-sanitizer)
cleat_oclgrind_run(codec_device_races COMMAND test_codec_device_kernels 1500 ENVIRONMENT TEST_DEVICE=oclgrind
                   OPTIONS --max-wgsize 4 --local-mem-size 16384)
cleat_oclgrind_run(codec_device_unaligned COMMAND test_codec_device_kernels 600 unaligned OPTIONS --max-wgsize 1
                   ENVIRONMENT TEST_DEVICE=oclgrind)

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
