/* Memory on an engine's device. Offsets and sizes count bytes. Every call is thread-safe. */
#ifndef CLEAT_BUFFER_H
#define CLEAT_BUFFER_H

#include <cleat/accessor.h>
#include <cleat/engine.h>

/* A new buffer that holds a copy of `data`, or zeros if that is NULL. OpenCL has no empty buffers, so one of 0 bytes
 * gets a single zero. It is an ordinary cl_mem, ready for any queue of the engine's context, and may outlive the
 * engine. */
CLEAT_API cleat_status cleat_buffer_create(cleat_engine *engine, const void *data, size_t bytes, cl_mem *buffer);

/* The same as clReleaseMemObject: work already enqueued still completes. NULL is ignored. */
CLEAT_API void cleat_buffer_release(cl_mem buffer);

/* These copy after all that is on the engine's queue, and return when the copy has ended. */
CLEAT_API cleat_status cleat_buffer_write(cleat_engine *engine, cl_mem buffer, size_t offset, const void *from,
                                          size_t bytes);
CLEAT_API cleat_status cleat_buffer_read(cleat_engine *engine, cl_mem buffer, size_t offset, void *to, size_t bytes);

/* A blocking clEnqueueWriteBuffer or clEnqueueReadBuffer for memory behind an accessor, pipelined through the engine's
 * pinned memory. `queue` is any queue of the engine's context and device, or NULL for the engine's own.
 * The accessor is first called once the `wait` events, and on an in-order queue all earlier commands, have ended; none
 * of its calls spans a call of the driver. The copy is several commands, so another thread's may come between them.
 * After a failure any part of it may have been done. */
CLEAT_API cleat_status cleat_buffer_write_accessor(cleat_engine *engine, cl_command_queue queue, cl_mem buffer,
                                                   size_t offset, const cleat_accessor *from, size_t bytes,
                                                   cl_uint wait_count, const cl_event *wait);
CLEAT_API cleat_status cleat_buffer_read_accessor(cleat_engine *engine, cl_command_queue queue, cl_mem buffer,
                                                  size_t offset, const cleat_accessor *to, size_t bytes,
                                                  cl_uint wait_count, const cl_event *wait);

#endif
