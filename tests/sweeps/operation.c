#include "operation.h"

#include <stdio.h>

#include "runtime/event.h"
#include "scarcity.h"

enum { MAX_CALLS = 512 };

const operation *const OPERATIONS[] = {RUNTIME_OPERATIONS, NUMBER_OPERATIONS, MATCH_OPERATIONS, CODEC_OPERATIONS, NULL};

char circumstances[256];

static const char *calls[MAX_CALLS];

void expose(const char *call) {
    size_t i = 0;
    while (i < MAX_CALLS - 2 && calls[i] && calls[i] != call)
        i++;
    calls[i] = call;
    fake_gpu_pause(false);
    watch_allocations(true);
}

void shield(void) {
    watch_allocations(false);
    fake_gpu_pause(true);
}

bool was_exposed(const char *function) {
    for (const char **call = calls; *call; call++)
        for (const char *at = *call; (at = strstr(at, function)); at++)
            if (at[strlen(function)] == '(')
                return true;
    return false;
}

void fail_expectation(const char *condition, const char *file, int line) {
    const char *victim = fake_gpu_victim();
    print_error("%s%s%s: expected %s; the last error is \"%s\"\n", circumstances, victim ? " in " : "",
                victim ? victim : "", condition, cleat_last_error());
    _fail(file, line);
}

cl_mem new_buffer(cleat_engine *engine, const void *data, size_t bytes) {
    cleat_device *device;
    assert_ok(cleat_engine_device(engine, &device));
    cl_mem buffer = CL->clCreateBuffer(device->context, data ? CL_MEM_COPY_HOST_PTR : 0, bytes, (void *)data, NULL);
    assert_non_null(buffer);
    return buffer;
}

bool buffer_holds(cleat_engine *engine, cl_mem buffer, const void *data, size_t bytes) {
    cl_command_queue queue;
    assert_ok(cleat_engine_queue(engine, &queue));
    void *held = malloc(bytes);
    bool holds = CL->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, held, 0, NULL, NULL) == CL_SUCCESS &&
                 memcmp(held, data, bytes) == 0;
    free(held);
    return holds;
}

cleat_status await(cleat_status status, cl_event *done) {
    expect((status == CLEAT_OK) == (*done != NULL));
    return status == CLEAT_OK ? cleat_check(cleat_settle(done), "end the work") : status;
}
