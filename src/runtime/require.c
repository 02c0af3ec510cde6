#include "runtime/require.h"

#include <stdio.h>

#include "base/accessor.h"
#include "base/memory.h"
#include "runtime/buffer.h"
#include "runtime/driver.h"
#include "runtime/engine.h"

cleat_status cleat_require_size(const char *name, size_t count, size_t item_bytes) {
    size_t bytes;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > PTRDIFF_MAX)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu %s of %zu bytes are more than memory can hold", count, name,
                          item_bytes);
    return CLEAT_OK;
}

cleat_status cleat_require_memory(const char *name, const void *memory, size_t count, size_t number_bytes,
                                  cleat_host_data *data) {
    size_t alignment = cleat_alignment_of(number_bytes);
    if (count && !memory)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is NULL, with a count of %zu", name, count);
    if (count && (uintptr_t)memory & (alignment - 1))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the %s at %p are not aligned to %zu bytes", name, memory, alignment);
    if (data) {
        data->memory = (void *)memory;
        data->accessor = cleat_accessor_of(data->memory);
    }
    return CLEAT_OK;
}

cleat_status cleat_require_accessor(const char *name, const cleat_accessor *accessor, bool written,
                                    cleat_host_data *data) {
    if (!accessor || !accessor->read || (written && !accessor->write))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the accessor of the %s, or its read%s, is NULL", name,
                          written ? " or write" : "");
    if (!accessor->enter != !accessor->leave)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the accessor of the %s needs both enter and leave, or neither", name);
    if (data)
        *data = (cleat_host_data){NULL, *accessor};
    return CLEAT_OK;
}

static cleat_status require_disjoint(const char *name, uintptr_t start, size_t bytes, const char *other_name,
                                     uintptr_t other_start, size_t other_bytes) {
    if (bytes && other_bytes && start < other_start + other_bytes && other_start < start + bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "the %s and the %s overlap; each needs memory of its own", name,
                          other_name);
    return CLEAT_OK;
}

cleat_status cleat_require_apart(const char *name, const void *memory, size_t bytes, const char *other_name,
                                 const void *other, size_t other_bytes) {
    return require_disjoint(name, (uintptr_t)memory, bytes, other_name, (uintptr_t)other, other_bytes);
}

cleat_status cleat_require_engine(cleat_engine **engine, cleat_device **device) {
    *device = NULL;
    cleat_status status = cleat_engine_resolve(engine);
    if (status == CLEAT_OK && cleat_engine_kind_of(*engine) == CLEAT_ENGINE_DEVICE)
        status = cleat_engine_device(*engine, device);
    return status;
}

cleat_status cleat_require_device(cleat_engine *engine, cl_uint wait_count, const cl_event *wait,
                                  cleat_device **device) {
    if (wait_count && !wait)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "wait is NULL, with a wait_count of %u", wait_count);
    cleat_status status = cleat_engine_resolve(&engine);
    return status == CLEAT_OK ? cleat_engine_device(engine, device) : status;
}

cleat_status cleat_require_buffer(const cleat_device *device, const char *name, cleat_buffer_range range,
                                  cl_mem_flags access) {
    char title[64];
    (void)snprintf(title, sizeof title, "the buffer of %s", name);
    cl_mem_flags flags;
    size_t bytes;
    cleat_status status = cleat_buffer_inspect(device->context, range.buffer, title, &bytes, &flags);
    if (status != CLEAT_OK)
        return status;
    if (flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) & ~access)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is %s-only for kernels; create it with CL_MEM_READ_WRITE", title,
                          flags & CL_MEM_READ_ONLY ? "read" : "write");
    size_t held = bytes / range.item_bytes;
    if (range.offset > held || range.count > held - range.offset)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%zu %s from offset %zu run past the buffer, which holds %zu",
                          range.count, name, range.offset, held);
    return CLEAT_OK;
}

/* Replaces a sub-buffer with its parent, and gives the byte of that at which the range starts. */
static cleat_status start_in_parent(cleat_buffer_range *range, size_t *start) {
    cl_mem parent = NULL;
    size_t origin = 0;
    cl_int code =
        CL->clGetMemObjectInfo(range->buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void *)&parent, NULL);
    if (parent) {
        code = CL->clGetMemObjectInfo(range->buffer, CL_MEM_OFFSET, sizeof origin, &origin, NULL);
        range->buffer = parent;
    }
    *start = origin + range->offset * range->item_bytes;
    return cleat_is_shortage(code) ? cleat_check(code, "ask about a buffer") : CLEAT_OK;
}

cleat_status cleat_require_buffers_apart(const char *name, cleat_buffer_range range, const char *other_name,
                                         cleat_buffer_range other) {
    size_t start, other_start;
    cleat_status status = start_in_parent(&range, &start);
    if (status == CLEAT_OK)
        status = start_in_parent(&other, &other_start);
    if (status != CLEAT_OK || range.buffer != other.buffer)
        return status;
    return require_disjoint(name, start, range.count * range.item_bytes, other_name, other_start,
                            other.count * other.item_bytes);
}
