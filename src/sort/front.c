#include "sort/front.h"

#include <stdalign.h>

#include <cleat/sort.h>

#include "base/accessor.h"
#include "base/error.h"
#include "base/memory.h"
#include "runtime/engine.h"

/* So few bytes behind an accessor are sorted on the stack. */
enum { STACK_COPY_BYTES = 8192 };

cleat_status cleat_sort_request_make(size_t count, cleat_type type, unsigned flags, cleat_sort_request *request) {
    size_t key_bytes = cleat_type_size(type);
    if (key_bytes == 0)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%d is not a cleat_type", (int)type);
    if (flags & ~CLEAT_DESCENDING)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "unknown sort flags %#x", flags & ~CLEAT_DESCENDING);
    *request = (cleat_sort_request){count, type, flags & CLEAT_DESCENDING};
    return cleat_require_size("keys", count, key_bytes);
}

cleat_status cleat_require_index_type(const char *name, cleat_type type) {
    if (type != CLEAT_I32 && type != CLEAT_U32 && type != CLEAT_I64 && type != CLEAT_U64)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%s is %s, and must be i32, u32, i64 or u64", name,
                          cleat_type_name(type) ? cleat_type_name(type) : "not a cleat_type");
    return CLEAT_OK;
}

cleat_status cleat_sort_a_copy(const cleat_accessor *keys, size_t bytes, unsigned threads,
                               void (*sort)(const void *context, void *keys, unsigned threads), const void *context) {
    alignas(64) char on_stack[STACK_COPY_BYTES];
    void *copy = bytes <= sizeof on_stack ? on_stack : cleat_allocate_bulk(bytes);
    if (!copy)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a copy of the keys, %zu bytes", bytes);
    cleat_status status = cleat_accessor_read(keys, copy, bytes, threads);
    if (status == CLEAT_OK) {
        sort(context, copy, threads);
        status = cleat_accessor_write(keys, copy, bytes, threads);
    }
    if (copy != on_stack)
        cleat_free_bulk(copy, bytes);
    return status;
}

cleat_status cleat_buffer_sort_begin(cleat_buffer_sort *call, cleat_engine *engine, const cleat_sort_operand *operands,
                                     size_t count, cl_uint wait_count, const cl_event *wait) {
    cleat_status status = cleat_require_device(engine, wait_count, wait, &call->device);
    for (const cleat_sort_operand *each = operands; each < operands + count && status == CLEAT_OK; each++) {
        status = cleat_require_buffer(call->device, each->name, each->range, each->access);
        for (const cleat_sort_operand *earlier = operands; earlier < each && status == CLEAT_OK; earlier++)
            status = cleat_require_buffers_apart(earlier->name, earlier->range, each->name, each->range);
    }
    if (status != CLEAT_OK)
        return status;
    cleat_record_choice(call->device, "the keys are on it");
    call->chain = cleat_chain_start(call->device, call->device->queue, wait_count, wait);
    return CLEAT_OK;
}

cleat_status cleat_buffer_sort_end(cleat_buffer_sort *call, cleat_status status, cl_event *done) {
    if (done)
        *done = NULL;
    return cleat_chain_hand_over(&call->chain, status, "enqueue the sort", done);
}
