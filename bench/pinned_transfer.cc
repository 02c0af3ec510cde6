/* The peer of cleat.bench.PinnedBench: plain OpenCL's blocking transfers between pinned memory and a buffer.
 *
 * usage: bench_pinned_transfer DEVICE BYTES RUNS. For each run it prints a line: milliseconds up, and down. */
#include <cleat/opencl.h>

#include "report.h"

int main(int argc, char **argv) {
    bench::require(argc == 4, "usage: bench_pinned_transfer DEVICE BYTES RUNS");
    size_t bytes = std::strtoull(argv[2], nullptr, 10);
    const cl_icd_dispatch *cl = cleat_opencl();
    auto check = [](cl_int code) { bench::require(code == CL_SUCCESS, "OpenCL's status " + std::to_string(code)); };

    cleat_engine *engine;
    cl_command_queue queue;
    cl_context context;
    cl_mem buffer;
    cl_int code;
    bench::require_ok(cleat_engine_open(argv[1], &engine));
    bench::require_ok(cleat_engine_queue(engine, &queue));
    bench::require_ok(cleat_buffer_create(engine, nullptr, bytes, &buffer));
    check(cl->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr));
    cl_mem pinned = cl->clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &code);
    check(code);
    auto *host = static_cast<char *>(cl->clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                            bytes, 0, nullptr, nullptr, &code));
    check(code);

    std::fill_n(host, bytes, 1);
    for (int run = 0, runs = std::atoi(argv[3]); run < runs; run++) {
        host[bytes - 1] = char(run + 1);
        double up = bench::milliseconds(
            [&] { check(cl->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr)); });
        host[bytes - 1] = 0;
        double down = bench::milliseconds(
            [&] { check(cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr)); });
        bench::require(host[bytes - 1] == char(run + 1), "the bytes did not come back");
        std::printf("%.6f %.6f\n", up, down);
    }
}
