#include "sort/device/call.h"

#include "base/arithmetic.h"
#include "primitives/operation.h"
#include "runtime/driver.h"

enum { LIST_ALIGNMENT_BYTES = 128 };

sort_coding cleat_sort_coding(cleat_type type, bool descending) {
    uint64_t sign = cleat_sign_bit(type);
    if (!cleat_is_float(type))
        return (sort_coding){descending ? cleat_every_bit(type) : 0, 0, sign};
    /* The usual flip leaves negative NaNs first. The bias wraps them round to the end, behind the others. */
    uint64_t negative_nans = ((uint64_t)1 << (type == CLEAT_F32 ? 23 : 52)) - 1;
    return (sort_coding){descending ? sign : 0, sign - 1, sign - negative_nans};
}

size_t cleat_list_bytes(size_t entries, size_t entry_bytes) {
    return cleat_divide_up(entries * entry_bytes, LIST_ALIGNMENT_BYTES) * LIST_ALIGNMENT_BYTES;
}

void cleat_copy_back(cleat_chain *chain, cl_mem scratch, cl_mem to, size_t offset, size_t bytes) {
    if (chain->error != CL_SUCCESS)
        return;
    cl_event event = NULL;
    cl_int code =
        CL->clEnqueueCopyBuffer(chain->queue, scratch, to, 0, offset, bytes, chain->wait_count, chain->wait, &event);
    cleat_chain_extend(chain, code, event);
}
