/* NVIDIA's driver reads freed memory when a launch that waits for an event holds the last reference to its kernel. */
#ifndef CLEAT_RUNTIME_RETIRE_H
#define CLEAT_RUNTIME_RETIRE_H

#include <cleat/opencl.h>

/* Releases kernels that may have launches pending on `queue`; NULL ones are passed over. On that driver, if the queue
 * is not idle within a moment, a later call releases them once it is. Thread-safe. */
void cleat_retire_kernels(cl_command_queue queue, const cl_kernel *kernels, size_t count);

#endif
