/* Drivers load once in a process, so each test here gets a process of its own, and sets up what it will find. */
#ifndef CLEAT_TESTS_SCENARIO_H
#define CLEAT_TESTS_SCENARIO_H

#include <stdbool.h>

#include "support/test.h"

/* The path of the fake driver of this name; see CMakeLists.txt. */
#define FAKE(name) FAKE_DRIVERS "/lib" name ".so"

/* Each test starts in an empty folder, with every driver hidden. Returns the exit status. */
int run_scenarios(const struct CMUnitTest *tests, size_t count);

/* Shows only these libraries, which colons separate. */
void use_drivers(const char *libraries);

/* Makes the folders on the way. */
void put_text(const char *path, const char *content);

bool is_loaded(const char *library);

/* How many of the problems noted so far hold these words. */
size_t problems_with(const char *words);

#endif
