#include "sort/segments/offsets.h"

#include <inttypes.h>

#include "base/error.h"

static cleat_status refuse(const cleat_offsets *offsets, size_t index, size_t count) {
    uint64_t offset = cleat_offset_at(offsets, index);
    if (offset > INT64_MAX && offsets->type != CLEAT_U64)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "offsets[%zu] is %" PRId64 ", which is negative", index,
                          (int64_t)offset);
    if (offset > count)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "offsets[%zu] is %" PRIu64 ", past the end of the %zu keys", index,
                          offset, count);
    return cleat_fail(CLEAT_ERROR_ARGUMENT,
                      "offsets[%zu] is %" PRIu64 ", less than the %" PRIu64 " before it; offsets must not decrease",
                      index, offset, cleat_offset_at(offsets, index - 1));
}

cleat_status cleat_offsets_check(const cleat_offsets *offsets, size_t count, size_t *longest) {
    uint64_t most = 0;
    uint64_t previous = offsets->segments ? cleat_offset_at(offsets, 0) : 0;
    if (previous > count)
        return refuse(offsets, 0, count);
    for (size_t i = 1; i <= offsets->segments; i++) {
        uint64_t offset = cleat_offset_at(offsets, i);
        if (offset < previous || offset > count)
            return refuse(offsets, i, count);
        most = offset - previous > most ? offset - previous : most;
        previous = offset;
    }
    *longest = (size_t)most;
    return CLEAT_OK;
}
