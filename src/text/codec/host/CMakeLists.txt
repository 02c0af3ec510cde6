target_sources(cleat_objects PRIVATE host_codec.c parse.c spell.c)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(avx2 checksum_sse42.c spell_avx2.c)
  target_sources(cleat_objects PRIVATE ${avx2})
  set_source_files_properties(${avx2} TARGET_DIRECTORY cleat_objects PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi2")
endif()
