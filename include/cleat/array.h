/* Bulk operations on arrays in host memory, with the CPU's vector units and, for large arrays, its threads.
 *
 * Arrays are aligned to their element's size, and a scalar is one element. Integers wrap around. Results are the same
 * on every instruction set and with any number of threads. Where `out` and `in` overlap, the result is as if all of
 * `in` had been read first. All calls are thread-safe. */
#ifndef CLEAT_ARRAY_H
#define CLEAT_ARRAY_H

#include <cleat/status.h>

/* out[i] = value, and out[i] = in[i] */
CLEAT_API cleat_status cleat_array_fill(void *out, const void *value, size_t count, cleat_type type);
CLEAT_API cleat_status cleat_array_copy(void *out, const void *in, size_t count, cleat_type type);

/* out[i] += in[i], -= and *= */
CLEAT_API cleat_status cleat_array_add(void *out, const void *in, size_t count, cleat_type type);
CLEAT_API cleat_status cleat_array_subtract(void *out, const void *in, size_t count, cleat_type type);
CLEAT_API cleat_status cleat_array_multiply(void *out, const void *in, size_t count, cleat_type type);

/* out[i] *= factor */
CLEAT_API cleat_status cleat_array_scale(void *out, const void *factor, size_t count, cleat_type type);

/* out[i] += in[i] * factor. The product is rounded before it is added. */
CLEAT_API cleat_status cleat_array_multiply_add(void *out, const void *in, const void *factor, size_t count,
                                                cleat_type type);

/* The sum of in[i], and of a[i] * b[i]. `total` is an int64_t, a uint64_t or a double, as `type` is signed, unsigned or
 * a float, and the arithmetic is done in that type. Floats are not added from left to right, but in an order that
 * depends on `count` alone. */
CLEAT_API cleat_status cleat_array_sum(const void *in, size_t count, cleat_type type, void *total);
CLEAT_API cleat_status cleat_array_dot(const void *a, const void *b, size_t count, cleat_type type, void *total);

/* The least and the greatest element, of at least one; either pointer may be NULL.
 * -0.0 is less than 0.0, and if any element is a NaN, both results are. */
CLEAT_API cleat_status cleat_array_min_max(const void *in, size_t count, cleat_type type, void *min, void *max);

#endif
