/* Every public call, as operations that check their own results.
 *
 * An operation makes its calls with TRY, and faults strike only inside those. It returns the first failure, having
 * checked what the header promises after one, and having released all that it made. */
#ifndef CLEAT_TESTS_OPERATION_H
#define CLEAT_TESTS_OPERATION_H

#include <stdlib.h>
#include <string.h>

#include "inputs.h"
#include "runtime/driver.h"
#include "runtime/fake_gpu/fixture.h"

typedef enum engine_use {
    HOST_ONLY = 1,   /* whatever the engine */
    DEVICE_ONLY = 2, /* it needs a device */
    ANYWHERE = HOST_ONLY | DEVICE_ONLY
} engine_use;

typedef struct operation {
    const char *name;
    cleat_status (*run)(cleat_engine *engine, const inputs *in);
    engine_use use;
} operation;

#define OPERATION(name)                                                                                                \
    static cleat_status name(cleat_engine *engine __attribute__((unused)), const inputs *in __attribute__((unused)))
#define ROW(name, use)                                                                                                 \
    { #name, name, use }

/* Each ends with a row of zeros, and so does the list of them all. */
extern const operation CODEC_OPERATIONS[], MATCH_OPERATIONS[], NUMBER_OPERATIONS[], RUNTIME_OPERATIONS[];
extern const operation *const OPERATIONS[];

#define for_each_operation(each)                                                                                       \
    for (const operation *const *table = OPERATIONS, *each; *table; table++)                                           \
        for (each = *table; each->run; each++)

/* TRY gives whether a call succeeded, and leaves its result in `status`. RUN is for a call that has no status. */
#define TRY(call) (expose(#call), status = (call), shield(), status == CLEAT_OK)
#define RUN(call) (expose(#call), (call), shield())

void expose(const char *call);
void shield(void);

/* Whether the text of any TRY or RUN so far has called this function. */
bool was_exposed(const char *function);

/* What is being tried, for the message of an `expect` that fails. */
extern char circumstances[256];

#define expect(condition)                                                                                              \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            fail_expectation(#condition, __FILE__, __LINE__);                                                          \
    } while (0)

void fail_expectation(const char *condition, const char *file, int line);

/* Straight from and to the driver, so that the engine stays as it is. `data` may be NULL. */
cl_mem new_buffer(cleat_engine *engine, const void *data, size_t bytes);
bool buffer_holds(cleat_engine *engine, cl_mem buffer, const void *data, size_t bytes);

/* The outcome of a call that has enqueued work, once that has ended. */
cleat_status await(cleat_status status, cl_event *done);

#endif
