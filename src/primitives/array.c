/* The front of the bulk operations: it checks their arguments. */
#include <cleat/array.h>

#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "primitives/host/host_array.h"
#include "primitives/host/pieces.h"

/* These checks are inline, unlike those of runtime/require.h, since a short array is done in tens of nanoseconds. */
static inline cleat_status check_array(const char *name, const void *array, size_t count, size_t element_bytes) {
    if (!array && count)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is NULL", name);
    size_t alignment = cleat_alignment_of(element_bytes);
    if ((uintptr_t)array & (alignment - 1))
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is not aligned to its elements' %zu bytes", name, alignment);
    return CLEAT_OK;
}

/* Checks the type, the count and both arrays, and decides on threads. */
static inline cleat_status plan(cleat_array_job *job, const char *name, const void *array, const char *other_name,
                                const void *other) {
    size_t element_bytes = cleat_type_size(job->type), bytes;
    if (!element_bytes)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%d is not a cleat_type", (int)job->type);
    if (__builtin_mul_overflow(job->count, element_bytes, &bytes) || bytes > PTRDIFF_MAX)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "no memory holds %zu elements", job->count);
    cleat_status status = check_array(name, array, job->count, element_bytes);
    if (status == CLEAT_OK)
        status = check_array(other_name, other, job->count, element_bytes);
    return status == CLEAT_OK ? threads_for(bytes, &job->threads) : status;
}

static cleat_status update(cleat_update which, void *out, const void *in, const void *scalar, size_t count,
                           cleat_type type) {
    cleat_array_job job = {.type = type, .count = count};
    cleat_status status = plan(&job, "out", out, "in", in);
    if (status != CLEAT_OK || count == 0)
        return status;
    /* The scalar may be an element of `out`. */
    cleat_scalars copy = {{0}};
    if (scalar)
        memcpy(&copy, scalar, cleat_type_size(type));
    cleat_host_update(job, which, out, in, &copy);
    return CLEAT_OK;
}

cleat_status cleat_array_fill(void *out, const void *value, size_t count, cleat_type type) {
    if (!value)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "value is NULL");
    return update(CLEAT_UPDATE_FILL, out, out, value, count, type);
}

cleat_status cleat_array_copy(void *out, const void *in, size_t count, cleat_type type) {
    return update(CLEAT_UPDATE_COPY, out, in, NULL, count, type);
}

cleat_status cleat_array_add(void *out, const void *in, size_t count, cleat_type type) {
    return update(CLEAT_UPDATE_ADD, out, in, NULL, count, type);
}

cleat_status cleat_array_subtract(void *out, const void *in, size_t count, cleat_type type) {
    return update(CLEAT_UPDATE_SUBTRACT, out, in, NULL, count, type);
}

cleat_status cleat_array_multiply(void *out, const void *in, size_t count, cleat_type type) {
    return update(CLEAT_UPDATE_MULTIPLY, out, in, NULL, count, type);
}

cleat_status cleat_array_scale(void *out, const void *factor, size_t count, cleat_type type) {
    if (!factor)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "factor is NULL");
    return update(CLEAT_UPDATE_SCALE, out, out, factor, count, type);
}

cleat_status cleat_array_multiply_add(void *out, const void *in, const void *factor, size_t count, cleat_type type) {
    if (!factor)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "factor is NULL");
    return update(CLEAT_UPDATE_MULTIPLY_ADD, out, in, factor, count, type);
}

static cleat_status put_total(cleat_array_job job, const void *a, const void *b, void *total) {
    if (!total)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "total is NULL");
    cleat_scalars result = cleat_host_total(job, a, b);
    memcpy(total, &result, sizeof(uint64_t));
    return CLEAT_OK;
}

cleat_status cleat_array_sum(const void *in, size_t count, cleat_type type, void *total) {
    cleat_array_job job = {.type = type, .count = count};
    cleat_status status = plan(&job, "in", in, "in", in);
    return status == CLEAT_OK ? put_total(job, in, NULL, total) : status;
}

cleat_status cleat_array_dot(const void *a, const void *b, size_t count, cleat_type type, void *total) {
    cleat_array_job job = {.type = type, .count = count};
    cleat_status status = plan(&job, "a", a, "b", b);
    return status == CLEAT_OK ? put_total(job, a, b, total) : status;
}

cleat_status cleat_array_min_max(const void *in, size_t count, cleat_type type, void *min, void *max) {
    cleat_array_job job = {.type = type, .count = count};
    cleat_status status = plan(&job, "in", in, "in", in);
    if (status != CLEAT_OK)
        return status;
    if (count == 0)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "an empty array has no least or greatest element");
    cleat_scalars ends = cleat_host_min_max(job, in);
    size_t element_bytes = cleat_type_size(type);
    if (min)
        memcpy(min, &ends, element_bytes);
    if (max)
        memcpy(max, (char *)&ends + element_bytes, element_bytes);
    return CLEAT_OK;
}
