list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
cleat_test_run(platform_command COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py
               ENVIRONMENT CLEAT_COMMAND=$<TARGET_FILE:cleat_command> "CLEAT_EMULATOR=${emulator}"
                           CLEAT_EXPECTED_ISA=${CLEAT_EXPECTED_ISA} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)

cleat_test(alignment alignment_test.c)

# Its reference, the C library, is slow in an emulator.
target_compile_definitions(test_cli_floats PRIVATE ROUNDS=10000)

if(WIN32)
  cleat_test(windows windows/windows_test.c)
  add_library(fake_icd MODULE windows/fake_icd.c)
  target_include_directories(fake_icd PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(fake_icd SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
  set_target_properties(fake_icd PROPERTIES PREFIX "")
  target_compile_definitions(test_windows PRIVATE FAKE_ICD="$<TARGET_FILE:fake_icd>")
  add_dependencies(test_windows fake_icd)
endif()

# Else a run that is renamed would be skipped from then on.
get_property(runs GLOBAL PROPERTY cleat_runs)
list(REMOVE_ITEM portable_runs ${runs})
if(portable_runs)
  message(FATAL_ERROR "Cross.cmake lists runs that do not exist: ${portable_runs}")
endif()
