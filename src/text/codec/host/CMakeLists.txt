target_sources(cleat_objects PRIVATE host_codec.c parse.c spell.c)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  target_sources(cleat_objects PRIVATE checksum_sse42.c)
  set_source_files_properties(checksum_sse42.c TARGET_DIRECTORY cleat_objects PROPERTIES COMPILE_OPTIONS -msse4.2)
endif()
