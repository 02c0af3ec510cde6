cleat_test_program(host_sort host_sort_test.c)
cleat_sort_kernels(test_host_sort emulated BITS 32 64 HEADERS sort/host/emulated.h sort/host/template/quicksort.h
                   OPTIONS -O1 -Wno-psabi)
if(NOT CLEAT_SANITIZE)
  target_compile_definitions(test_host_sort PRIVATE $<$<CONFIG:Release>:FRAMES_ARE_TIGHT>)
endif()
target_link_options(test_host_sort PRIVATE LINKER:--wrap=cleat_allocate,--wrap=cleat_allocate_zeroed)

foreach(isa portable avx2 avx512 emulated)
  cleat_test_run(host_sort_${isa} COMMAND test_host_sort ${isa})
endforeach()
