/* A program's source, as the compiler is to see it. */
#ifndef CLEAT_RUNTIME_PROGRAMS_SOURCE_H
#define CLEAT_RUNTIME_PROGRAMS_SOURCE_H

#include <stdbool.h>

#define CLEAT_STRINGS_HEADER "cleat/strings.h"

/* What a log calls the source, unless that names itself with #line. */
#define CLEAT_SOURCE_NAME "<source>"

/* A copy that needs no file for Cleat's header, and whose lines keep their numbers. The caller frees it.
 * NULL if memory ran out. */
char *cleat_source_expand(const char *source);

/* Errs towards yes: a directive inside a comment counts too. */
bool cleat_source_reads_files(const char *source, const char *options);

#endif
