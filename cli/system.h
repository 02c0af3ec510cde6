/* What the command does differently on Windows. system_posix.c and system_windows.c each define it all. */
#ifndef CLEAT_CLI_SYSTEM_H
#define CLEAT_CLI_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* Makes the standard streams fit for bytes, and the arguments UTF-8. */
void prepare_process(int *argc, char ***argv);

/* Has a write to a closed pipe, or past the limit on a file's size, fail rather than end the process. */
void survive_closed_pipes(void);
void survive_size_limit(void);

/* Calls `tidy`, which must be safe in a signal handler, if a user or the system ends the process. */
void on_interruption(void (*tidy)(void));

/* Whether the terminal is another job's for now. */
bool in_background(void);

/* Runs a step that may crash or hang in a driver, and says whether it passed. Where there is fork, that is in a process
 * of its own, which shares only what mmap has; elsewhere a crash ends this one. Either way `report` hears of it. */
bool run_apart(bool (*step)(void *context), void *context, void (*report)(const char *event, const char *detail));

/* The length of a path up to and with its last slash. */
size_t folder_length(const char *path);

const char *temporary_folder(void);

/* A file for reading and writing that goes when it is closed; -1, with errno set, for a failure. */
int open_temporary(const char *folder);

/* Gives a new file the mode and, where allowed, the owner of another. */
void copy_rights(int descriptor, const struct stat *from);

/* A path of the same folder without blanks, valid until the next call; the path itself if there is none. */
const char *path_without_blanks(const char *folder);

/* The last newline of a text, or NULL. */
const char *last_newline(const char *text, size_t size);

#endif
