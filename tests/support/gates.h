/* The promise that every call on buffers makes: it never waits, follows its wait list, and passes errors on. */
#ifndef CLEAT_TESTS_GATES_H
#define CLEAT_TESTS_GATES_H

#include <stdbool.h>

#include <cleat/cleat.h>

/* Enqueues the work on `data`, which is all that it reads and writes. */
typedef cleat_status (*gated_call)(cleat_engine *engine, cl_mem data, cl_uint wait_count, const cl_event *wait,
                                   cl_event *done);

/* Makes the call on cold engines of the device of `opened`, with queues in and out of order, while an unset user event
 * holds back its input. The engines are closed before that is set. Then the same with an event that fails.
 * `output` receives the buffer, which must come out the same each time. */
void assert_follows_its_wait_list(cleat_engine *opened, gated_call call, const void *input, void *output, size_t bytes);

/* False, with a line that says what was skipped, on Intel's CPU runtime. Its in-order queues ignore an event that has
 * failed, and the others go on to use freed memory. */
bool survives_failed_events(cleat_engine *opened);

#endif
