/* Where results go. A regular file is replaced in one step by output_commit, and is untouched until then; devices,
 * pipes and inherited descriptors are written directly. Every error ends the process. One may be open at a time. */
#ifndef CLEAT_CLI_OUTPUT_H
#define CLEAT_CLI_OUTPUT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

typedef struct output {
    const char *name; /* for messages */
    int descriptor;
    bool written;
    char target[PATH_MAX]; /* the file to make or replace, with links followed; "" if writing directly */
    bool target_exists;
    struct stat old;
    unsigned draft_flags; /* for draft_publish */
} output;

/* NULL and "-" are standard output. */
void output_open(output *sink, const char *path);

/* The two steps of output_open, for a caller who can go on without this output. A failure sets errno. The second is
 * for a `target`, which gets the mode and owner of `model`, unless that is NULL. */
bool output_find(output *sink, const char *path);
bool output_start_draft(output *sink, const struct stat *model);

/* As output_find, for a name that the user did not give: a link or a device there is replaced, not written through. */
bool output_find_in_place(output *sink, const char *path);

static inline bool is_same_file(const struct stat *one, const struct stat *other) {
    return S_ISREG(one->st_mode) && one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

bool output_replaces(const output *sink, const struct stat *file);

/* Whether the output would replace the file at `path`, or add to it. "-" is standard input, and NULL is no file. */
bool output_writes_to(const output *sink, const char *path);

/* If the reader has gone away, exits quietly with 0. */
void output_write(output *sink, const void *bytes, size_t size);

void output_commit(output *sink);

/* Leaves the target as it was. */
void output_abandon(output *sink);

#endif
