/* A driver that stands in front of Oclgrind, so that its check for uninitialised values tells the truth.
 *
 * Oclgrind 21.10 keeps a shadow of each buffer, which says which bytes have been written. But a write, fill or copy
 * replaces the whole shadow with one of its own length, and a new buffer inherits that of a released one. So here a
 * kernel does those commands, and no buffer is released. For one thread at a time. */
#include <dlfcn.h>
#include <stdio.h>

#include <cleat/opencl.h>

CLEAT_API cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms);

static cl_icd_dispatch oclgrind;

/* `from` repeats every `period` bytes. */
static const char *SOURCE =
    "kernel void copy(global uchar *to, ulong to_at, global uchar *from, ulong from_at, ulong period, ulong bytes) {\n"
    "    ulong i = 0;\n"
    "    for (; period == bytes && i + 16 <= bytes; i += 16)\n"
    "        vstore16(vload16(0, from + from_at + i), 0, to + to_at + i);\n"
    "    for (; i < bytes; i++)\n"
    "        to[to_at + i] = from[from_at + i % period];\n"
    "}\n";

static cl_context context_of(cl_command_queue queue) {
    cl_context context = NULL;
    oclgrind.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    return context;
}

/* The kernel keeps its context alive, so no other takes that address. */
static cl_kernel kernel_in(cl_context context) {
    static cl_context owner;
    static cl_kernel kernel;
    if (owner != context) {
        cl_program program = oclgrind.clCreateProgramWithSource(context, 1, &SOURCE, NULL, NULL);
        oclgrind.clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
        kernel = oclgrind.clCreateKernel(program, "copy", NULL);
        owner = context;
    }
    return kernel;
}

static cl_int repeat(cl_command_queue queue, cl_mem from, cl_mem to, cl_ulong from_at, cl_ulong to_at, cl_ulong period,
                     cl_ulong bytes, cl_uint waits, const cl_event *wait, cl_event *event) {
    cl_kernel kernel = kernel_in(context_of(queue));
    oclgrind.clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&to);
    oclgrind.clSetKernelArg(kernel, 1, sizeof to_at, &to_at);
    oclgrind.clSetKernelArg(kernel, 2, sizeof(cl_mem), (void *)&from);
    oclgrind.clSetKernelArg(kernel, 3, sizeof from_at, &from_at);
    oclgrind.clSetKernelArg(kernel, 4, sizeof period, &period);
    oclgrind.clSetKernelArg(kernel, 5, sizeof bytes, &bytes);
    return oclgrind.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, waits, wait, event);
}

static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_at, size_t to_at, size_t bytes,
                   cl_uint waits, const cl_event *wait, cl_event *event) {
    return repeat(queue, from, to, from_at, to_at, bytes, bytes, waits, wait, event);
}

static cl_int fill(cl_command_queue queue, cl_mem to, const void *pattern, size_t period, size_t at, size_t bytes,
                   cl_uint waits, const cl_event *wait, cl_event *event) {
    cl_int code;
    cl_mem from = oclgrind.clCreateBuffer(context_of(queue), CL_MEM_COPY_HOST_PTR, period, (void *)pattern, &code);
    return code == CL_SUCCESS ? repeat(queue, from, to, 0, at, period, bytes, waits, wait, event) : code;
}

static cl_int write_range(cl_command_queue queue, cl_mem to, cl_bool blocks, size_t at, size_t bytes, const void *from,
                          cl_uint waits, const cl_event *wait, cl_event *event) {
    cl_int code = fill(queue, to, from, bytes, at, bytes, waits, wait, event);
    return code == CL_SUCCESS && blocks ? oclgrind.clFinish(queue) : code;
}

/* The kernel above must be able to write every buffer. */
static cl_mem create(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *error) {
    return oclgrind.clCreateBuffer(context, flags & ~(cl_mem_flags)CL_MEM_READ_ONLY, bytes, host, error);
}

/* Says each kernel's name, so that one that no test runs can be found. */
static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *at, const size_t *items,
                     const size_t *group, cl_uint waits, const cl_event *wait, cl_event *event) {
    char name[64] = "";
    oclgrind.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    printf("launched %s\n", name);
    return oclgrind.clEnqueueNDRangeKernel(queue, kernel, axes, at, items, group, waits, wait, event);
}

static cl_int keep(cl_mem buffer) {
    (void)buffer;
    return CL_SUCCESS;
}

static cl_platform_id stand_in_front(void) {
    cl_platform_id platform;
    void *library = dlopen(OCLGRIND_ICD, RTLD_LAZY | RTLD_LOCAL);
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = library ? dlsym(library, "clIcdGetPlatformIDsKHR") : NULL;
    if (!list || list(1, &platform, NULL) != CL_SUCCESS)
        return NULL;
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    oclgrind = *table;
    table->clCreateBuffer = create;
    table->clEnqueueCopyBuffer = copy;
    table->clEnqueueFillBuffer = fill;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueWriteBuffer = write_range;
    table->clReleaseMemObject = keep;
    return platform;
}

CLEAT_EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    static cl_platform_id platform;
    if (!platform)
        platform = stand_in_front();
    if (platforms && num_entries)
        platforms[0] = platform;
    if (num_platforms)
        *num_platforms = platform != NULL;
    return platform ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}
