#include "sort/pieces/trip.h"

#include "runtime/event.h"

typedef struct far_end {
    cleat_device *device;
    cleat_uploaded_sort sort;
    const void *request;
} far_end;

static cleat_status sort_and_wait(void *context, cl_command_queue queue, const cl_mem *buffers) {
    const far_end *end = context;
    cleat_chain chain = cleat_chain_start(end->device, queue, 0, NULL);
    cl_event done = NULL;
    cleat_status status = end->sort(end->request, end->device, &chain, buffers);
    status = cleat_chain_hand_over(&chain, status, "enqueue the sort", &done);
    /* A kernel's failure shows only in its event: a read behind it could succeed, and bring back anything. */
    return status == CLEAT_OK ? cleat_check(cleat_settle(&done), "sort on the device") : status;
}

cleat_status cleat_sort_trip(cleat_device *device, const cleat_cargo *cargo, size_t count, unsigned threads,
                             cleat_uploaded_sort sort, const void *request) {
    return cleat_round_trip(device, cargo, count, threads, sort_and_wait, &(far_end){device, sort, request});
}
