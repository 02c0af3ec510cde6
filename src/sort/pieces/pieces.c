/* Everything crosses the device twice, and the host only copies.
 *
 * 1. Each piece of the input is sorted, and kept on the host as a run.
 * 2. The runs are cut so that the parts before the cuts make up one piece of the result. Those parts go up end to end,
 *    are sorted, and come down in their final place.
 *
 * A device sorts a piece sooner than the bus moves it, and far sooner than the host would merge it. */
#include "sort/pieces/pieces.h"

#include <stdlib.h>

#include "base/accessor.h"
#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "sort/device/device_sort.h"
#include "sort/pieces/cut.h"
#include "sort/pieces/room.h"
#include "sort/pieces/trip.h"
#include "sort/pieces/views.h"
#include "sort/stable/device/device_stable.h"

enum { KEYS, PAYLOADS, COLUMNS };

typedef struct sorter {
    cleat_device *device;
    cleat_sort_request request;
    unsigned threads;
    cleat_column columns[COLUMNS];
    size_t column_count;
    cleat_piece_size size;
    size_t piece_keys; /* of the piece that is on its way */

    char *copies[COLUMNS];
    size_t run_count;
    cleat_run runs[CLEAT_MOST_PIECES];
    cleat_slice slices[CLEAT_MOST_PIECES];
} sorter;

static size_t bytes_of(const sorter *all, size_t column) {
    return all->request.count * all->columns[column].item_bytes;
}

static cleat_status sort_uploaded(const void *context, cleat_device *device, cleat_chain *chain,
                                  const cl_mem *buffers) {
    const sorter *all = context;
    cleat_sort_request piece = {all->piece_keys, all->request.type, all->request.descending};
    if (all->column_count == 1)
        return cleat_device_sort(device, chain, buffers[KEYS], 0, piece);
    return cleat_device_stable(device, chain,
                               (cleat_stable_buffers){.keys = buffers[KEYS], .values = buffers[PAYLOADS]},
                               (cleat_stable_request){.keys = piece, .value_bytes = all->columns[PAYLOADS].item_bytes});
}

/* An accessor in `to` that has no `write` stands for a column that is dropped. */
static cleat_status sort_piece(sorter *all, const cleat_accessor *from, const cleat_accessor *to) {
    cleat_cargo cargo[COLUMNS];
    for (size_t i = 0; i < all->column_count; i++)
        cargo[i] = (cleat_cargo){&from[i], to[i].write ? &to[i] : NULL, all->piece_keys * all->columns[i].item_bytes};
    return cleat_sort_trip(all->device, cargo, all->column_count, all->threads, sort_uploaded, all);
}

static cleat_status make_run(sorter *all, size_t start) {
    cleat_tail_view views[COLUMNS];
    cleat_accessor from[COLUMNS], to[COLUMNS];
    for (size_t i = 0; i < all->column_count; i++) {
        views[i] = (cleat_tail_view){all->columns[i].from, start * all->columns[i].item_bytes};
        from[i] = cleat_tail_accessor(&views[i]);
        to[i] = cleat_accessor_of(all->copies[i] + views[i].offset);
    }
    cleat_status status = sort_piece(all, from, to);
    if (status == CLEAT_OK)
        all->runs[all->run_count++] = (cleat_run){.next = start, .end = start + all->piece_keys};
    return status;
}

static size_t slice_runs(sorter *all) {
    cleat_sort_request request = all->request;
    cleat_cut_runs(all->copies[KEYS], request.type, request.descending, all->runs, all->run_count, all->piece_keys);
    size_t slice_count = 0, start = 0;
    for (const cleat_run *run = all->runs; run < all->runs + all->run_count; run++) {
        if (run->cut > run->next)
            all->slices[slice_count++] = (cleat_slice){run->next, start};
        start += run->cut - run->next;
    }
    return slice_count;
}

static cleat_status merge_runs(sorter *all, size_t start) {
    size_t slice_count = slice_runs(all);
    cleat_joined_view joined[COLUMNS];
    cleat_tail_view views[COLUMNS];
    cleat_accessor from[COLUMNS], to[COLUMNS];
    for (size_t i = 0; i < all->column_count; i++) {
        const cleat_column *column = &all->columns[i];
        joined[i] = (cleat_joined_view){all->copies[i], column->item_bytes, all->slices, slice_count};
        views[i] = (cleat_tail_view){column->to, start * column->item_bytes};
        from[i] = cleat_joined_accessor(&joined[i]);
        to[i] = column->to ? cleat_tail_accessor(&views[i]) : (cleat_accessor){0};
    }
    cleat_status status = sort_piece(all, from, to);
    for (size_t i = 0; status == CLEAT_OK && i < all->run_count; i++)
        all->runs[i].next = all->runs[i].cut;
    return status;
}

static cleat_status for_each_piece(sorter *all, cleat_status (*step)(sorter *all, size_t start)) {
    for (size_t start = 0, count = all->request.count; start < count;) {
        all->piece_keys = cleat_min(all->size.keys, count - start);
        cleat_status status = step(all, start);
        if (status == CLEAT_OK)
            start += all->piece_keys;
        else if (!cleat_piece_size_shrink(&all->size, status))
            return status;
    }
    return CLEAT_OK;
}

/* Puts the runs in the place of an input that a part of the result has overwritten. */
static cleat_status restore(const sorter *all, cleat_status cause) {
    cleat_failure failure;
    cleat_failure_save(&failure, cause);
    cleat_status status = CLEAT_OK;
    for (size_t i = 0; i < all->column_count && status == CLEAT_OK; i++)
        if (all->columns[i].to == all->columns[i].from)
            status = cleat_accessor_write(all->columns[i].to, all->copies[i], bytes_of(all, i), all->threads);
    return status == CLEAT_OK ? cleat_failure_raise(&failure) : status;
}

static cleat_status sort_twice(sorter *all) {
    for (size_t i = 0; i < all->column_count; i++)
        if (!(all->copies[i] = cleat_allocate_bulk(bytes_of(all, i))))
            return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a copy of %zu bytes", bytes_of(all, i));
    cleat_status status = for_each_piece(all, make_run);
    if (status != CLEAT_OK)
        return status;
    cleat_log("sorted %zu keys into %zu runs, since the device cannot hold them", all->request.count, all->run_count);
    status = for_each_piece(all, merge_runs);
    return status == CLEAT_OK ? status : restore(all, status);
}

cleat_status cleat_sort_in_pieces(cleat_device *device, cleat_sort_request request, cleat_column keys,
                                  cleat_column payloads, unsigned threads) {
    sorter *all = cleat_allocate_zeroed(1, sizeof *all);
    if (!all)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of host memory for a sort in pieces");
    all->device = device;
    all->request = request;
    all->threads = threads;
    all->columns[KEYS] = keys;
    all->columns[PAYLOADS] = payloads;
    all->column_count = payloads.item_bytes ? 2 : 1;
    all->size = cleat_piece_size_for(device, request.count, keys.item_bytes, payloads.item_bytes);
    /* The whole did not fit, whatever the guess says. */
    all->size.keys = cleat_max(cleat_min(all->size.keys, cleat_divide_up(request.count, 2)), all->size.least_keys);
    cleat_status status = sort_twice(all);
    for (size_t i = 0; i < all->column_count; i++)
        cleat_free_bulk(all->copies[i], bytes_of(all, i));
    free(all);
    return status;
}
