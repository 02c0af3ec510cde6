/* Running and total sums, minima and maxima, of host memory and of buffers. All calls are thread-safe.
 *
 * The arithmetic is that of cleat/array.h. Integers wrap around. -0.0 is less than 0.0, and a minimum or maximum over a
 * NaN is a NaN. Floats are added as doubles, starting from 0.0, and not from left to right, but in a fixed order: on
 * the host it depends on `count` alone, and on a device on `count` and the device. So a float sum has the same bits in
 * every run, though the host's and a device's may differ by rounding. Every other result is the same everywhere.
 * A device that has no doubles adds CLEAT_F32 as floats, and refuses to add CLEAT_F64. */
#ifndef CLEAT_SCAN_H
#define CLEAT_SCAN_H

#include <cleat/engine.h>

/* Over no elements, a sum is 0, a minimum is the type's greatest value and a maximum its least: for floats, infinities.
 * Later releases may add values. */
typedef enum cleat_operation { CLEAT_SUM, CLEAT_MIN, CLEAT_MAX } cleat_operation;

/* A scan's flag: out[i] covers the elements before in[i], without in[i] itself. */
#define CLEAT_EXCLUSIVE 2u

/* out[i] = the operation over in[0] to in[i], as an element of `type`. `out` is `in`, or does not overlap it; both are
 * aligned to their element's size. The host does the work, since a device would first have to fetch the elements. */
CLEAT_API cleat_status cleat_scan(void *out, const void *in, size_t count, cleat_type type, cleat_operation operation,
                                  unsigned flags);

/* The operation over all of `in`. A minimum or maximum is an element of `type`. A sum is cleat_array_sum's: an int64_t,
 * a uint64_t or a double, as `type` is signed, unsigned or a float. */
CLEAT_API cleat_status cleat_reduce(void *result, const void *in, size_t count, cleat_type type,
                                    cleat_operation operation);

/* The same for buffers, on the engine's queue. Offsets count elements, but `result_offset` counts results.
 * The work starts after the `wait` events. `done`, unless NULL, receives an event that the caller releases; it is NULL
 * if the call fails. Neither call waits for the device, so `wait` may hold an unset user event.
 * After a failure on the device the output is undefined, and `done` carries the error. */
CLEAT_API cleat_status cleat_scan_buffer(cleat_engine *engine, cl_mem out, size_t out_offset, cl_mem in,
                                         size_t in_offset, size_t count, cleat_type type, cleat_operation operation,
                                         unsigned flags, cl_uint wait_count, const cl_event *wait, cl_event *done);
CLEAT_API cleat_status cleat_reduce_buffer(cleat_engine *engine, cl_mem result, size_t result_offset, cl_mem in,
                                           size_t in_offset, size_t count, cleat_type type, cleat_operation operation,
                                           cl_uint wait_count, const cl_event *wait, cl_event *done);

#endif
