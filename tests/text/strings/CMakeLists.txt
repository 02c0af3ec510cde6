cleat_test(string_table table_test.c)
cleat_test(strings_header header_test.c)
cleat_oclgrind_run(strings_header COMMAND test_strings_header)
