/* Kernels that the check for uninitialised values must report, and one that it must not: proof that it is awake.
 * Usage: test_oclgrind_reports KERNEL */
#include <stdbool.h>
#include <stdio.h>

#include <cleat/cleat.h>
#include <cleat/opencl.h>

/* Of `partial`, only element 1 has been written. */
static const char SOURCE[] = "kernel void sound(global int *partial) { partial[2] = partial[1]; }\n"
                             "kernel void global_word(global int *partial) { partial[2] = partial[0]; }\n"
                             "kernel void local_vector(global int4 *partial) { local int4 a; partial[0] = a; }\n"
                             "kernel void branch(global int *partial) { int a; if (a) partial[0] = 1; }\n";

int main(int argc, char **argv) {
    cl_command_queue queue;
    cleat_kernel *kernel;
    if (argc != 2 || cleat_engine_queue(NULL, &queue) || cleat_kernel_build(NULL, SOURCE, argv[1], NULL, &kernel))
        return printf("%s\n", cleat_last_error());
    const cl_icd_dispatch *cl = cleat_opencl();
    cl_context context = NULL;
    cl->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    cl_mem partial = cl->clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_int4), NULL, NULL);
    cleat_arg arg = cleat_arg_buffer(partial);
    bool has_failed = cleat_buffer_write(NULL, partial, sizeof(int), &argc, sizeof(int)) ||
                      cleat_launch(kernel, cleat_range_of(1), &arg, 1) || cl->clFinish(queue);
    cleat_buffer_release(partial);
    cleat_kernel_close(kernel);
    return has_failed ? printf("%s\n", cleat_last_error()) : 0;
}
