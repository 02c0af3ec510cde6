/* The checks that a front makes before anything is changed.
 * `name` is the caller's parameter, such as "keys" or "values", and goes into the message. */
#ifndef CLEAT_RUNTIME_REQUIRE_H
#define CLEAT_RUNTIME_REQUIRE_H

#include <cleat/accessor.h>
#include <cleat/engine.h>

#include "runtime/device.h"

/* An array on the host. Only `accessor` reaches it if `memory` is NULL. */
typedef struct cleat_host_data {
    void *memory;
    cleat_accessor accessor;
} cleat_host_data;

/* `count` items of a caller's buffer, from item `offset`. */
typedef struct cleat_buffer_range {
    cl_mem buffer;
    size_t offset, count, item_bytes;
} cleat_buffer_range;

/* Refuses more than PTRDIFF_MAX bytes. */
cleat_status cleat_require_size(const char *name, size_t count, size_t item_bytes);

/* Refuses NULL, and an address at which C would put no such number, unless `count` is 0. `data` may be NULL. */
cleat_status cleat_require_memory(const char *name, const void *memory, size_t count, size_t number_bytes,
                                  cleat_host_data *data);

/* Refuses an accessor that lacks a function. `write` is needed only if `written`. `data` may be NULL. */
cleat_status cleat_require_accessor(const char *name, const cleat_accessor *accessor, bool written,
                                    cleat_host_data *data);

/* Refuses two ranges of host memory that share a byte. */
cleat_status cleat_require_apart(const char *name, const void *memory, size_t bytes, const char *other_name,
                                 const void *other, size_t other_bytes);

/* For work on host data: resolves NULL to the default engine, and gives the device if one was asked for by name.
 * `*device` is NULL for the host and for `auto`. */
cleat_status cleat_require_engine(cleat_engine **engine, cleat_device **device);

/* For work on buffers: checks the wait list, and gives the device of the engine, which may be NULL for the default. */
cleat_status cleat_require_device(cleat_engine *engine, cl_uint wait_count, const cl_event *wait,
                                  cleat_device **device);

/* Refuses all but a range within a buffer of the device's context, which kernels may use as `access` says:
 * CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY or CL_MEM_READ_WRITE. */
cleat_status cleat_require_buffer(const cleat_device *device, const char *name, cleat_buffer_range range,
                                  cl_mem_flags access);

/* Refuses two ranges that share a byte, through sub-buffers too. Both have passed cleat_require_buffer. */
cleat_status cleat_require_buffers_apart(const char *name, cleat_buffer_range range, const char *other_name,
                                         cleat_buffer_range other);

#endif
