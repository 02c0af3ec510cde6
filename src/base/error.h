/* The thread-local message behind cleat_last_error, and the log that CLEAT_LOG=1 turns on. */
#ifndef CLEAT_BASE_ERROR_H
#define CLEAT_BASE_ERROR_H

#include <stdbool.h>

#include <cleat/status.h>

#define CLEAT_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Sets this thread's message and driver code. The arguments may include cleat_last_error(), to add context. */
void cleat_set_error(int driver_error, const char *format, ...) CLEAT_PRINTF(2);

/* return cleat_fail(CLEAT_ERROR_ARGUMENT, "keys is NULL");  A macro, so that analysers see the status. */
#define cleat_fail(status, ...) (cleat_set_error(0, __VA_ARGS__), (status))

/* A failure in a form that can cross threads, or outlast a clean-up that may fail too. */
typedef struct cleat_failure {
    cleat_status status;
    int driver_error;
    char message[512];
} cleat_failure;

void cleat_failure_save(cleat_failure *failure, cleat_status status);

/* Makes a saved failure this thread's latest, and returns its status. CLEAT_OK changes nothing. */
cleat_status cleat_failure_raise(const cleat_failure *failure);

bool cleat_log_is_on(void);

/* One line on standard error, if the log is on. */
void cleat_log(const char *format, ...) CLEAT_PRINTF(1);

#endif
