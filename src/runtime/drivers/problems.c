#include "runtime/drivers/problems.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/memory.h"

/* Later ones are only logged. */
enum { MAX_PROBLEMS = 256 };

static const char *_Atomic problems[MAX_PROBLEMS];

void cleat_note_problem(const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cleat_log("%s", text);

    if (atomic_load(&problems[MAX_PROBLEMS - 1]))
        return;
    const char *copy = cleat_copy_string(text);
    for (size_t i = 0; i < MAX_PROBLEMS; i++) {
        const char *vacant = NULL;
        if (atomic_compare_exchange_strong(&problems[i], &vacant,
                                           copy ? copy : "memory ran out in the search for drivers"))
            return;
    }
}

const char *cleat_noted_problem(size_t index) {
    return index < MAX_PROBLEMS ? atomic_load(&problems[index]) : NULL;
}
