#include "base/error.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Most messages fit in place, so "out of memory" needs no memory. Compiler logs go to the heap. */
enum { SHORT_MESSAGE_BYTES = 512 };

static _Thread_local char short_message[SHORT_MESSAGE_BYTES];
static _Thread_local int driver_code;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t long_message;
static bool has_long_messages;

static void initialise(void) {
    has_long_messages = pthread_key_create(&long_message, free) == 0;
}

static char *get_long_message(void) {
    pthread_once(&once, initialise);
    return has_long_messages ? pthread_getspecific(long_message) : NULL;
}

void cleat_set_error(int driver_error, const char *format, ...) {
    char *previous = get_long_message();
    char start[SHORT_MESSAGE_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(start, sizeof start, format, arguments);
    va_end(arguments);

    char *whole = has_long_messages && length >= SHORT_MESSAGE_BYTES ? cleat_allocate((size_t)length + 1) : NULL;
    if (whole) {
        va_start(arguments, format);
        (void)vsnprintf(whole, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    if (whole || previous)
        free(pthread_setspecific(long_message, whole) == 0 ? previous : whole);
    memcpy(short_message, start, sizeof start);
    driver_code = driver_error;
}

const char *cleat_last_error(void) {
    const char *whole = get_long_message();
    return whole ? whole : short_message;
}

int cleat_last_driver_error(void) {
    return driver_code;
}

void cleat_failure_save(cleat_failure *failure, cleat_status status) {
    _Static_assert(sizeof failure->message == sizeof short_message, "a saved failure holds the short message");
    failure->status = status;
    failure->driver_error = driver_code;
    memcpy(failure->message, short_message, sizeof short_message);
}

cleat_status cleat_failure_raise(const cleat_failure *failure) {
    if (failure->status != CLEAT_OK)
        cleat_set_error(failure->driver_error, "%s", failure->message);
    return failure->status;
}

bool cleat_log_is_on(void) {
    /* The smallest jobs ask, so this takes no lock: threads that race store the same answer. */
    static atomic_int known = -1;
    if (known < 0) {
        const char *log = getenv("CLEAT_LOG");
        known = log && *log && strcmp(log, "0") != 0;
    }
    return known;
}

void cleat_log(const char *format, ...) {
    if (!cleat_log_is_on())
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "cleat: log: %s\n", line);
}
