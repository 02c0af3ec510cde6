target_sources(cleat_objects PRIVATE automaton.c grams.c host_match.c lines.c pass.c scanner.c strides.c trie.c walk.c)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(avx2 grams_avx2.c nibbles_avx2.c)
  target_sources(cleat_objects PRIVATE ${avx2})
  set_source_files_properties(${avx2} TARGET_DIRECTORY cleat_objects PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi2")
endif()
