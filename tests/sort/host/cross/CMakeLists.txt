# The tests of a cross build, which run in CMAKE_CROSSCOMPILING_EMULATOR.
function(add_cross_test name wrapped)
  add_executable(test_${name} ../${name}_test.c ${PROJECT_SOURCE_DIR}/tests/support/keys.c)
  target_include_directories(test_${name} PRIVATE . ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_${name} PRIVATE cleat_static Threads::Threads m)
  target_link_options(test_${name} PRIVATE LINKER:${wrapped})
  add_test(NAME ${name}_neon COMMAND test_${name} neon)
endfunction()

add_cross_test(host_sort --wrap=cleat_allocate,--wrap=cleat_allocate_zeroed)
add_cross_test(host_stable --wrap=cleat_allocate_bulk)

add_test(NAME command_picks_neon COMMAND cleat_command sort --device host --type f64 ${CMAKE_CURRENT_BINARY_DIR}/keys.txt)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/keys.txt "2.5\n-1\n30\n4\n")
set_tests_properties(command_picks_neon PROPERTIES ENVIRONMENT CLEAT_LOG=1
                                                   PASS_REGULAR_EXPRESSION "uses neon code.*-1.0\n2.5\n4.0\n30.0\n")
