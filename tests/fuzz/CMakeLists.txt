# With CLEAT_SANITIZE=fuzzer-no-link,... these programs are libFuzzer's; otherwise each replays its corpus as a test.
add_library(fuzz_support STATIC fuzz.c matching.c records.c)
target_include_directories(fuzz_support SYSTEM PRIVATE ${CLEAT_XXHASH_INCLUDE})
target_link_libraries(fuzz_support PUBLIC codec_harness match_harness)

add_library(fuzz_command OBJECT command.c)
target_link_libraries(fuzz_command PUBLIC cleat_cli test_support)

add_library(fuzz_replay OBJECT replay.c)
target_link_libraries(fuzz_replay PRIVATE test_support)

foreach(name cache_entry dictionary matcher npy numbers packed packing table words)
  add_executable(fuzz_${name} ${name}_fuzz.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  if(CLEAT_SANITIZE MATCHES fuzzer)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
    cleat_test_run(fuzz_${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name}
                   ENVIRONMENT CLEAT_DEVICE=host)
  endif()
endforeach()
foreach(name npy numbers words)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_command)
endforeach()

# Tracing comparisons finds magic numbers and sizes, and takes most of the time in a loop. So only parsers have it.
if(CLEAT_SANITIZE MATCHES fuzzer)
  get_target_property(loops cleat_objects SOURCES)
  list(FILTER loops INCLUDE REGEX "/(sort|host)/|/(checksum|growth|parser|plan|train|word_list|words)\\.c$")
  set_property(SOURCE ${loops} TARGET_DIRECTORY cleat_objects APPEND PROPERTY COMPILE_OPTIONS
               -fno-sanitize-coverage=trace-cmp)
  # Nor does a new path through a reference make an input worth keeping.
  foreach(reference fuzz_support codec_harness match_harness test_support)
    target_compile_options(${reference} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
endif()
