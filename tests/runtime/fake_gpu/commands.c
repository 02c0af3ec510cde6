/* Failures of the calls that enqueue. */
#include "parts.h"

typedef void(CL_CALLBACK *native_kernel)(void *);
typedef void(CL_CALLBACK *svm_freer)(cl_command_queue, cl_uint, void **, void *);

/* clang-format off */
#define BOX        const size_t *at, const size_t *size
#define TWO_BOXES  const size_t *at, const size_t *other_at, const size_t *size
#define PITCHES    size_t row, size_t slice
#define RECTANGLES TWO_BOXES, PITCHES, size_t other_row, size_t other_slice

/* The last two columns are the parameters between the queue and the wait list, each followed by a comma. */
#define COMMANDS(X)                                                                                                    \
    X(clEnqueueWriteBuffer, FAKE_WRITE, blocks, vet_use(buffer),                                                       \
      (cl_mem buffer, cl_bool blocks, size_t at, size_t bytes, const void *from,), (buffer, blocks, at, bytes, from,)) \
    X(clEnqueueReadBuffer, FAKE_READ, blocks, vet_use(buffer),                                                         \
      (cl_mem buffer, cl_bool blocks, size_t at, size_t bytes, void *to,), (buffer, blocks, at, bytes, to,))           \
    X(clEnqueueWriteBufferRect, FAKE_WRITE, blocks, vet_use(buffer),                                                   \
      (cl_mem buffer, cl_bool blocks, RECTANGLES, const void *from,),                                                  \
      (buffer, blocks, at, other_at, size, row, slice, other_row, other_slice, from,))                                 \
    X(clEnqueueReadBufferRect, FAKE_READ, blocks, vet_use(buffer),                                                     \
      (cl_mem buffer, cl_bool blocks, RECTANGLES, void *to,),                                                          \
      (buffer, blocks, at, other_at, size, row, slice, other_row, other_slice, to,))                                   \
    X(clEnqueueWriteImage, FAKE_WRITE, blocks, CL_SUCCESS,                                                             \
      (cl_mem image, cl_bool blocks, BOX, PITCHES, const void *from,), (image, blocks, at, size, row, slice, from,))   \
    X(clEnqueueReadImage, FAKE_READ, blocks, CL_SUCCESS,                                                               \
      (cl_mem image, cl_bool blocks, BOX, PITCHES, void *to,), (image, blocks, at, size, row, slice, to,))             \
    X(clEnqueueNDRangeKernel, FAKE_KERNEL, false, vet_launch(kernel, dimensions, group),                               \
      (cl_kernel kernel, cl_uint dimensions, BOX, const size_t *group,), (kernel, dimensions, at, size, group,))       \
    X(clEnqueueTask, FAKE_KERNEL, false, CL_SUCCESS, (cl_kernel kernel,), (kernel,))                                   \
    X(clEnqueueNativeKernel, FAKE_KERNEL, false, CL_SUCCESS,                                                           \
      (native_kernel body, void *block, size_t bytes, cl_uint count, const cl_mem *buffers, const void **places,),     \
      (body, block, bytes, count, buffers, places,))                                                                   \
    X(clEnqueueCopyBuffer, FAKE_OTHER_COMMAND, false, vet_use(to),                                                     \
      (cl_mem from, cl_mem to, size_t from_at, size_t to_at, size_t bytes,), (from, to, from_at, to_at, bytes,))       \
    X(clEnqueueCopyBufferRect, FAKE_OTHER_COMMAND, false, vet_use(to),                                                 \
      (cl_mem from, cl_mem to, RECTANGLES,), (from, to, at, other_at, size, row, slice, other_row, other_slice,))      \
    X(clEnqueueCopyImage, FAKE_OTHER_COMMAND, false, CL_SUCCESS,                                                       \
      (cl_mem from, cl_mem to, TWO_BOXES,), (from, to, at, other_at, size,))                                           \
    X(clEnqueueCopyImageToBuffer, FAKE_OTHER_COMMAND, false, vet_use(to),                                              \
      (cl_mem from, cl_mem to, BOX, size_t to_at,), (from, to, at, size, to_at,))                                      \
    X(clEnqueueCopyBufferToImage, FAKE_OTHER_COMMAND, false, vet_use(from),                                            \
      (cl_mem from, cl_mem to, size_t from_at, BOX,), (from, to, from_at, at, size,))                                  \
    X(clEnqueueFillBuffer, FAKE_OTHER_COMMAND, false, vet_use_since_1_2(buffer),                                       \
      (cl_mem buffer, const void *value, size_t value_bytes, size_t at, size_t bytes,),                                \
      (buffer, value, value_bytes, at, bytes,))                                                                        \
    X(clEnqueueFillImage, FAKE_OTHER_COMMAND, false, vet_version_1_2(),                                                \
      (cl_mem image, const void *color, BOX,), (image, color, at, size,))                                              \
    X(clEnqueueMigrateMemObjects, FAKE_OTHER_COMMAND, false, vet_use_since_1_2(buffers[0]),                            \
      (cl_uint count, const cl_mem *buffers, cl_mem_migration_flags flags,), (count, buffers, flags,))                 \
    X(clEnqueueMarkerWithWaitList, FAKE_OTHER_COMMAND, false, vet_version_1_2(), (), ())                               \
    X(clEnqueueBarrierWithWaitList, FAKE_OTHER_COMMAND, false, vet_version_1_2(), (), ())                              \
    X(clEnqueueSVMMemcpy, FAKE_OTHER_COMMAND, blocks, CL_SUCCESS,                                                      \
      (cl_bool blocks, void *to, const void *from, size_t bytes,), (blocks, to, from, bytes,))                         \
    X(clEnqueueSVMMemFill, FAKE_OTHER_COMMAND, false, CL_SUCCESS,                                                      \
      (void *to, const void *value, size_t value_bytes, size_t bytes,), (to, value, value_bytes, bytes,))              \
    X(clEnqueueSVMMap, FAKE_MAP, blocks, CL_SUCCESS,                                                                   \
      (cl_bool blocks, cl_map_flags flags, void *memory, size_t bytes,), (blocks, flags, memory, bytes,))              \
    X(clEnqueueSVMUnmap, FAKE_OTHER_COMMAND, false, CL_SUCCESS, (void *memory,), (memory,))                            \
    X(clEnqueueSVMMigrateMem, FAKE_OTHER_COMMAND, false, CL_SUCCESS,                                                   \
      (cl_uint count, const void **blocks, const size_t *sizes, cl_mem_migration_flags flags,),                        \
      (count, blocks, sizes, flags,))                                                                                  \
    X(clEnqueueSVMFree, FAKE_OTHER_COMMAND, false, count_frees(freer ? 0 : count, blocks),                             \
      (cl_uint count, void **blocks, svm_freer freer, void *data,), (count, blocks, freer, data,))

#define MAPS(X)                                                                                                        \
    X(clEnqueueMapBuffer, (size_t at, size_t bytes), (at, bytes))                                                      \
    X(clEnqueueMapImage, (BOX, size_t *row, size_t *slice), (at, size, row, slice))
/* clang-format on */

static cl_int vet_use_since_1_2(cl_mem buffer) {
    return vet_version_1_2() ? vet_version_1_2() : vet_use(buffer);
}

static cl_int count_frees(cl_uint count, void **blocks) {
    for (cl_uint i = 0; blocks && i < count; i++)
        count_references(blocks[i], SHARED_MEMORY, -1);
    return CL_SUCCESS;
}

#define DEFINE_COMMAND(name, call, is_blocking, refusal, parameters, arguments)                                        \
    static cl_int fake_##name(cl_command_queue queue, UNWRAP parameters cl_uint waits, const cl_event *wait,           \
                              cl_event *event) {                                                                       \
        cl_int code = strike(call, #name, queue);                                                                      \
        code = code ? code : vet_waits(waits, wait);                                                                   \
        if (code != CL_SUCCESS)                                                                                        \
            return fail_command(code, is_blocking, queue, waits, wait, event);                                         \
        code = (refusal);                                                                                              \
        return code ? code : count_event(pocl.name(queue, UNWRAP arguments waits, wait, event), event);                \
    }

/* One that fails quietly must still give an address, so it is done. */
#define DEFINE_MAP(name, parameters, arguments)                                                                        \
    static void *fake_##name(cl_command_queue queue, cl_mem object, cl_bool blocks, cl_map_flags flags,                \
                             UNWRAP parameters, cl_uint waits, const cl_event *wait, cl_event *event, cl_int *error) { \
        cl_int code = strike(FAKE_MAP, #name, queue);                                                                  \
        if (flags & CL_MAP_WRITE_INVALIDATE_REGION && vet_version_1_2())                                               \
            return refuse(CL_INVALID_VALUE, error);                                                                    \
        if (code != CL_SUCCESS && (is_refusing() || blocks))                                                           \
            return refuse(code, error);                                                                                \
        void *memory = pocl.name(queue, object, blocks, flags, UNWRAP arguments, waits, wait, event, error);           \
        if (memory)                                                                                                    \
            count_event(CL_SUCCESS, event);                                                                            \
        if (memory && code != CL_SUCCESS)                                                                              \
            condemn(queue, event);                                                                                     \
        return memory;                                                                                                 \
    }

COMMANDS(DEFINE_COMMAND)
MAPS(DEFINE_MAP)

/* PoCL frees no buffer that is still mapped, so this is done even when it is said to have failed. */
static cl_int fake_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *memory, cl_uint waits,
                                           const cl_event *wait, cl_event *event) {
    cl_int code = strike(FAKE_OTHER_COMMAND, "clEnqueueUnmapMemObject", queue);
    if (code == CL_SUCCESS)
        return count_event(pocl.clEnqueueUnmapMemObject(queue, buffer, memory, waits, wait, event), event);
    pocl.clEnqueueUnmapMemObject(queue, buffer, memory, waits, wait, NULL);
    return fail_command(code, false, queue, waits, wait, event);
}

static cl_int fake_clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    cl_int code = strike(FAKE_OTHER_COMMAND, "clEnqueueMarker", queue);
    return code ? fail_command(code, false, queue, 0, NULL, event)
                : count_event(pocl.clEnqueueMarker(queue, event), event);
}

void install_commands(cl_icd_dispatch *table) {
    COMMANDS(INSTALL)
    MAPS(INSTALL)
    table->clEnqueueUnmapMemObject = fake_clEnqueueUnmapMemObject;
    table->clEnqueueMarker = fake_clEnqueueMarker;
}
