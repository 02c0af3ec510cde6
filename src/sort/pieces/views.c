#include "sort/pieces/views.h"

#include <string.h>

#include "base/accessor.h"
#include "base/arithmetic.h"

static int read_tail(void *context, size_t offset, void *to, size_t bytes) {
    const cleat_tail_view *view = context;
    return view->whole->read(view->whole->context, view->offset + offset, to, bytes);
}

static int write_tail(void *context, size_t offset, const void *from, size_t bytes) {
    const cleat_tail_view *view = context;
    return view->whole->write(view->whole->context, view->offset + offset, from, bytes);
}

static int enter_tail(void *context) {
    const cleat_accessor *whole = ((const cleat_tail_view *)context)->whole;
    return whole->enter(whole->context);
}

static void leave_tail(void *context) {
    const cleat_accessor *whole = ((const cleat_tail_view *)context)->whole;
    whole->leave(whole->context);
}

cleat_accessor cleat_tail_accessor(cleat_tail_view *view) {
    bool is_shared = view->whole->enter;
    return (cleat_accessor){view, read_tail, write_tail, is_shared ? enter_tail : NULL, is_shared ? leave_tail : NULL};
}

/* One that every thread may read, as they may plain memory. */
static cleat_accessor readable(void *context, int (*read)(void *context, size_t offset, void *to, size_t bytes)) {
    cleat_accessor accessor = cleat_accessor_of(context);
    accessor.read = read;
    accessor.write = NULL;
    return accessor;
}

static int read_joined(void *context, size_t offset, void *to, size_t bytes) {
    const cleat_joined_view *view = context;
    const cleat_slice *slice = view->slices;
    for (size_t span = view->slice_count; span > 1; span -= span / 2)
        if (slice[span / 2].start * view->item_bytes <= offset)
            slice += span / 2;

    const cleat_slice *last = view->slices + view->slice_count - 1;
    for (size_t done = 0; done < bytes; slice++) {
        size_t end = slice == last ? bytes : cleat_min(bytes, slice[1].start * view->item_bytes - offset);
        size_t into_slice = offset + done - slice->start * view->item_bytes;
        memcpy((char *)to + done, view->memory + slice->source * view->item_bytes + into_slice, end - done);
        done = end;
    }
    return 0;
}

cleat_accessor cleat_joined_accessor(cleat_joined_view *view) {
    return readable(view, read_joined);
}

static int read_counting(void *context, size_t offset, void *to, size_t bytes) {
    if (*(const size_t *)context == sizeof(uint32_t)) {
        for (size_t i = 0; i < bytes / sizeof(uint32_t); i++)
            ((uint32_t *)to)[i] = (uint32_t)(offset / sizeof(uint32_t) + i);
    } else {
        for (size_t i = 0; i < bytes / sizeof(uint64_t); i++)
            ((uint64_t *)to)[i] = offset / sizeof(uint64_t) + i;
    }
    return 0;
}

cleat_accessor cleat_counting_accessor(size_t *index_bytes) {
    return readable(index_bytes, read_counting);
}
