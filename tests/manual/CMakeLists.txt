cleat_test_run(manual_snippets COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py LABELS no-sanitizer)
cleat_test_run(manual_commands COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh $<TARGET_FILE_DIR:cleat_command>
               LABELS no-sanitizer)
cleat_test(manual manual_test.c)
cleat_test(manual_codec codec_test.c)
target_link_libraries(test_manual_codec PRIVATE codec_harness)
