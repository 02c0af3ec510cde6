/* The peer of a heap transfer: plain blocking OpenCL calls on memory from malloc.
 *
 *   bench_pageable SELECTOR BYTES ROUNDS
 *
 * Prints a line for each round: the milliseconds of a write, and those of a read. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cleat/cleat.h>
#include <cleat/opencl.h>

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void require(int holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "benchmark failed: %s %s\n", otherwise, cleat_last_error());
        exit(1);
    }
}

int main(int argc, char **argv) {
    require(argc == 4, "usage: bench_pageable SELECTOR BYTES ROUNDS");
    size_t bytes = strtoull(argv[2], NULL, 10);
    cleat_engine *engine;
    cl_command_queue queue;
    cl_mem buffer;
    char *sent = malloc(bytes), *received = malloc(bytes);
    require(sent && received && cleat_engine_open(argv[1], &engine) == CLEAT_OK &&
                cleat_engine_queue(engine, &queue) == CLEAT_OK &&
                cleat_buffer_create(engine, NULL, bytes, &buffer) == CLEAT_OK,
            "no buffer on the device:");

    const cl_icd_dispatch *cl = cleat_opencl();
    for (long round = 0, rounds = strtol(argv[3], NULL, 10); round < rounds; round++) {
        memset(sent, (int)round + 1, bytes);
        double start = now_ms();
        cl->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, sent, 0, NULL, NULL);
        cl->clFinish(queue);
        double written = now_ms();
        cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, received, 0, NULL, NULL);
        printf("%f %f\n", written - start, now_ms() - written);
        require(memcmp(sent, received, bytes) == 0, "other bytes came back");
    }
    cleat_buffer_release(buffer);
    cleat_engine_close(engine);
    free(sent);
    free(received);
    return 0;
}
