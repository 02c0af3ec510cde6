# Only the host's sorts, for AArch64: all the code that is written for NEON. The whole library takes far longer to build.
cmake_minimum_required(VERSION 3.20)
project(cleat_neon LANGUAGES C)
set(root ${PROJECT_SOURCE_DIR}/../../..)
include(${root}/cmake/Settings.cmake)
include_directories(../include ${root}/include ${root}/src ${root}/tests)
enable_testing()

add_library(cleat_objects STATIC ${root}/tests/support/keys.c)
add_subdirectory(${root}/src/base base)
add_subdirectory(${root}/src/sort/host host)

function(add_neon_test name wrapped)
  add_executable(test_${name} ${root}/tests/sort/host/${name}_test.c)
  target_link_libraries(test_${name} PRIVATE cleat_objects -pthread m)
  target_link_options(test_${name} PRIVATE LINKER:${wrapped})
  add_test(NAME ${name}_neon COMMAND test_${name} neon)
endfunction()

add_neon_test(host_sort --wrap=cleat_allocate,--wrap=cleat_allocate_zeroed)
add_neon_test(host_stable --wrap=cleat_allocate_bulk)
