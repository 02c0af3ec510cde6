/* The native methods of cleat.internal.Pinning. Drivers pin the memory of a mapped CL_MEM_ALLOC_HOST_PTR buffer. */
#include <stdlib.h>

#include "opencl/table.h"

typedef struct pinned {
    cl_mem buffer;
    void *host;
    cl_command_queue queue;
} pinned;

static void release(pinned *block) {
    if (block->host) {
        glue_cl->clEnqueueUnmapMemObject(block->queue, block->buffer, block->host, 0, NULL, NULL);
        glue_cl->clFinish(block->queue);
    }
    if (block->buffer)
        glue_cl->clReleaseMemObject(block->buffer);
    if (block->queue)
        glue_cl->clReleaseCommandQueue(block->queue);
    free(block);
}

/* Returns the block, or OpenCL's negative status. A queue of its own keeps it from waiting for the user's work. */
NATIVE(jlong, internal_Pinning_pin, jlong context, jlong device, jlong bytes) {
    pinned *block = calloc(1, sizeof *block);
    if (!block)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int code;
    block->queue = glue_cl->clCreateCommandQueue(glue_pointer(context), glue_pointer(device), 0, &code);
    if (code == CL_SUCCESS)
        block->buffer = glue_cl->clCreateBuffer(glue_pointer(context), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                                (size_t)bytes, NULL, &code);
    if (code == CL_SUCCESS)
        block->host = glue_cl->clEnqueueMapBuffer(block->queue, block->buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION,
                                                  0, (size_t)bytes, 0, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        return glue_handle(block);
    release(block);
    return code;
}

NATIVE(jlong, internal_Pinning_hostAddress, jlong block) {
    return glue_handle(((pinned *)glue_pointer(block))->host);
}

NATIVE(void, internal_Pinning_unpin, jlong block) {
    release(glue_pointer(block));
}
