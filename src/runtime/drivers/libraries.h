/* What the dynamic linker has loaded. Where it is not Linux's, these do nothing. */
#ifndef CLEAT_RUNTIME_DRIVERS_LIBRARIES_H
#define CLEAT_RUNTIME_DRIVERS_LIBRARIES_H

#include <stdbool.h>

/* Makes a library from dlopen, and all that it depends on, call `replacement` in place of the imported `function`. */
void cleat_redirect_import(void *library, const char *function, void *replacement);

/* The first call takes note of what is loaded, as the program's own code. Thread-safe. */
void cleat_mark_program_code(void);

/* Safe in a signal handler. */
bool cleat_is_program_code(const void *address);

#endif
