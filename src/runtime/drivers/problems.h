/* What stood in the way of drivers and devices, kept for cleat_device_problem_at. Thread-safe. */
#ifndef CLEAT_RUNTIME_DRIVERS_PROBLEMS_H
#define CLEAT_RUNTIME_DRIVERS_PROBLEMS_H

#include "base/error.h"

/* Keeps and logs one sentence, in the form "cause; remedy". */
void cleat_note_problem(const char *format, ...) CLEAT_PRINTF(1);

/* In the order of noting; NULL past the last. */
const char *cleat_noted_problem(size_t index);

#endif
