#include "dividing_kernel.h"

bool kernel_survives_division_by_zero(cl_device_id device) {
    const cl_icd_dispatch *cl = cleat_opencl();
    const char *source = "kernel void divide(global volatile int *x) { x[0] /= x[1]; x[2] = 42; }";
    cl_int values[] = {7, 0, 0};
    cl_context context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = cl->clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = cl->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_program program = cl->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl->clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = cl->clCreateKernel(program, "divide", NULL);
    cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    cl->clEnqueueTask(queue, kernel, 0, NULL, NULL);
    cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    cl->clReleaseKernel(kernel);
    cl->clReleaseProgram(program);
    cl->clReleaseMemObject(buffer);
    cl->clReleaseCommandQueue(queue);
    cl->clReleaseContext(context);
    return values[2] == 42;
}
