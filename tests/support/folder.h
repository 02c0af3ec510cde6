/* A folder of a test's own, under the working directory. */
#ifndef CLEAT_TESTS_FOLDER_H
#define CLEAT_TESTS_FOLDER_H

#include <stddef.h>

/* cmocka fixtures: make an empty folder the working directory; go back and remove it. */
int enter_new_folder(void **state);
int leave_folder(void **state);

#define folder_test(name) cmocka_unit_test_setup_teardown(name, enter_new_folder, leave_folder)

/* Makes the folders on the way, too. */
void put_file(const char *path, const void *content, size_t bytes);

/* How many paths match a shell pattern. Unless `first` is NULL, it receives the first, in PATH_MAX bytes. */
size_t count_paths(const char *pattern, char *first);

#endif
