foreach(part floats scan draft)
  cleat_test(cli_${part} ${part}.c)
  target_link_libraries(test_cli_${part} PRIVATE cleat_cli)
endforeach()
target_link_options(test_cli_draft PRIVATE LINKER:--wrap=access)

foreach(part text binary large output usage)
  cleat_test_run(cli_sort_${part}
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/sort_${part}.py
    ENVIRONMENT CLEAT_COMMAND=$<TARGET_FILE:cleat_command>)
endforeach()

if(CLEAT_SANITIZE)
  set_property(TEST cli_sort_large APPEND PROPERTY ENVIRONMENT CLEAT_SANITIZED=1)
endif()

cleat_test_run(cli_check
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check.py
  ENVIRONMENT CLEAT_COMMAND=$<TARGET_FILE:cleat_command>)

foreach(part grep words reports streams)
  cleat_test_run(cli_match_${part}
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/match_${part}.py
    ENVIRONMENT CLEAT_COMMAND=$<TARGET_FILE:cleat_command>)
endforeach()
# A sanitized process starts slowly, and gibibytes would take it long.
set_property(TEST cli_match_streams APPEND PROPERTY LABELS no-sanitizer)
if(CLEAT_SANITIZE)
  set_property(TEST cli_match_grep APPEND PROPERTY ENVIRONMENT CLEAT_ROUNDS=150)
endif()

foreach(part files contents large)
  cleat_test_run(cli_pack_${part}
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/pack_${part}.py
    ENVIRONMENT CLEAT_COMMAND=$<TARGET_FILE:cleat_command>)
endforeach()
set_property(TEST cli_pack_large APPEND PROPERTY LABELS no-sanitizer)

set_property(TEST cli_check cli_floats cli_pack_contents cli_sort_large cli_sort_text APPEND PROPERTY LABELS long)
