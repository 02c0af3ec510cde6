/* What the command says on standard error. Each message is one line that starts "cleat: ". */
#ifndef CLEAT_CLI_MESSAGES_H
#define CLEAT_CLI_MESSAGES_H

#include <cleat/status.h>

enum { EXIT_TROUBLE = 2 };

void notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the message, and exits with EXIT_TROUBLE. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fails with the library's message unless `status` is CLEAT_OK. */
void require_ok(cleat_status status);

/* Fails if anything printed on stdout was lost. A reader that has gone away is no failure. */
void flush_standard_output(void);

#endif
