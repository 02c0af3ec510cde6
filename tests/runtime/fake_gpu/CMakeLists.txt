add_library(fake_gpu SHARED calls.c claims.c commands.c faults.c ledger.c nvidia.c objects.c pose.c programs.c)
target_include_directories(fake_gpu PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(fake_gpu SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
target_link_libraries(fake_gpu PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_library(fake_gpu_fixture STATIC fixture.c)
target_compile_definitions(fake_gpu_fixture PRIVATE FAKE_GPU_LIBRARY="$<TARGET_FILE_NAME:fake_gpu>")
target_link_libraries(fake_gpu_fixture PUBLIC fake_gpu test_support)

# cleat_fake_gpu_test(NAME SOURCE...) is cleat_test for a program that includes runtime/fake_gpu/fixture.h.
function(cleat_fake_gpu_test name)
  cleat_test(${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE fake_gpu_fixture)
endfunction()
