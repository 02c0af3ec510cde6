target_sources(cleat_objects PRIVATE host_sort.c host_stable.c kernels.c mend.c parallel.c radix.c)

# cleat_sort_kernels(TARGET NAME BITS n... HEADERS file... [OPTIONS flag...]) compiles the headers once for each width
# of key, as the table cleat_sort_NAME_BITS.
function(cleat_sort_kernels target name)
  cmake_parse_arguments(PARSE_ARGV 2 kernels "" "" "BITS;HEADERS;OPTIONS")
  list(TRANSFORM kernels_HEADERS REPLACE ".+" "#include \"\\0\"")
  list(JOIN kernels_HEADERS "\n" includes)
  foreach(bits ${kernels_BITS})
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_${bits}.c)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels.c.in ${source} @ONLY)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} TARGET_DIRECTORY ${target}
                                PROPERTIES COMPILE_OPTIONS "${CLEAT_VECTOR_OPTIONS};${kernels_OPTIONS}")
  endforeach()
endfunction()

function(add_instruction_set name)
  cleat_sort_kernels(cleat_objects ${name} BITS 32 64 HEADERS sort/host/isa/${name}.h sort/host/template/quicksort.h
                     OPTIONS ${ARGN})
  cleat_sort_kernels(cleat_objects stable_${name} BITS 32 64 HEADERS sort/host/template/stable.h OPTIONS ${ARGN})
endfunction()

cleat_sort_kernels(cleat_objects counting BITS 8 16 HEADERS sort/host/template/counting.h)
cleat_sort_kernels(cleat_objects stable_narrow BITS 8 16 HEADERS sort/host/template/stable.h)
add_instruction_set(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  target_sources(cleat_objects PRIVATE isa/split_table.c)
  set(avx2 -mavx2 -mbmi2 -mpopcnt)
  add_instruction_set(avx2 ${avx2})
  add_instruction_set(avx512 ${avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_instruction_set(neon)
endif()
