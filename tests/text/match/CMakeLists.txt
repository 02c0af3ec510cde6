add_library(match_harness STATIC harness.c)
target_link_libraries(match_harness PUBLIC test_support)

foreach(name results)
  cleat_test_program(match_${name} ${name}_test.c)
  target_link_libraries(test_match_${name} PRIVATE match_harness)
  cleat_test_run(match_${name} COMMAND test_match_${name} ENVIRONMENT CLEAT_DEVICE=host)
endforeach()
