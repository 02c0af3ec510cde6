#include "messages.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "progress.h"

enum { MESSAGE_BYTES = 8192 };

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments) {
    char text[MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, arguments);
    /* File names and compiler logs may hold line breaks and terminal escapes. */
    for (char *at = text; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
    progress_end();
    fprintf(stderr, "cleat: %s\n", text);
}

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...) {
    /* Never released: of two threads that fail at once, only one speaks. */
    static pthread_mutex_t last_word = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&last_word);
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void require_ok(cleat_status status) {
    if (status != CLEAT_OK)
        fail("%s", cleat_last_error());
}

void flush_standard_output(void) {
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        fail("cannot write to standard output: %s", strerror(errno));
}
