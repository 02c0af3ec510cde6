/* Makes one allocation of the library fail: the one that finds `allocations_left` at 0. Include this in one file of a
 * program, and have cleat_fail_allocations send the calls here. */
#ifndef CLEAT_TESTS_FAILING_MEMORY_H
#define CLEAT_TESTS_FAILING_MEMORY_H

#include <stdatomic.h>
#include <stddef.h>

static atomic_long allocations_left = -1;

#define FAILING(name, parameters, arguments)                                                                           \
    void *__real_##name parameters;                                                                                    \
    void *__wrap_##name parameters;                                                                                    \
    void *__wrap_##name parameters {                                                                                   \
        return atomic_fetch_sub(&allocations_left, 1) == 0 ? NULL : __real_##name arguments;                           \
    }

FAILING(cleat_allocate, (size_t bytes), (bytes))
FAILING(cleat_allocate_zeroed, (size_t count, size_t bytes), (count, bytes))
FAILING(cleat_allocate_bulk, (size_t bytes), (bytes))
FAILING(cleat_reallocate, (void *memory, size_t bytes), (memory, bytes))

#endif
