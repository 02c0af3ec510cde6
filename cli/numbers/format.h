/* Which format a file of numbers has. */
#ifndef CLEAT_CLI_FORMAT_H
#define CLEAT_CLI_FORMAT_H

#include <cleat/types.h>

#include "input.h"

typedef enum file_format { FORMAT_UNKNOWN, FORMAT_TEXT, FORMAT_RAW, FORMAT_NPY } file_format;

/* From "text", "raw" or "npy". */
file_format format_by_name(const char *name);

file_format format_by_extension(const char *path);

/* For a name such as keys.u32. */
bool type_by_extension(const char *path, cleat_type *type);

/* From the first bytes and the name of a source that has been peeked at. Fails rather than guess. */
file_format detect_format(const input *source);

#endif
