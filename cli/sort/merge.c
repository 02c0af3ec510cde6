/* A merge by rounds. Each run has a window in memory. The window that ends with the earliest key sets a bound: nothing
 * on the disk comes before that. The keys up to it, from all windows, are put end to end and sorted, which vectors and
 * threads do sooner than a tree of comparisons would merge them. */
#include "sort/merge.h"

#include <string.h>

enum {
    LEAST_WINDOW_KEYS = 1024, /* with fewer, the reads cost more than another pass */
    MOST_WINDOW_KEYS = 1 << 18,
    LEAST_WIDTH = 8,
    DISCARDED_KEYS = 1 << 20 /* at a time, since each hole costs the file system some work */
};

run run_create(const sort_plan *plan, spill *store, cleat_type type, uint64_t most_keys) {
    uint64_t key_bytes = most_keys * cleat_type_size(type), index_bytes = plan->indices ? most_keys * INDEX_BYTES : 0;
    spill_extent both = spill_reserve(store, key_bytes + index_bytes);
    return (run){.type = type,
                 .keys = {both.file, both.start, key_bytes},
                 .indices = {both.file, both.start + key_bytes, index_bytes}};
}

void run_append(run *to, const key_batch *batch) {
    spill_write(&to->keys, to->count * cleat_type_size(to->type), batch->keys.data.bytes, batch->keys.data.size);
    spill_write(&to->indices, to->count * INDEX_BYTES, batch->indices.bytes, batch->indices.size);
    to->count += key_count(&batch->keys);
}

size_t merge_width(size_t capacity) {
    size_t width = capacity / 2 / LEAST_WINDOW_KEYS;
    return width < LEAST_WIDTH ? LEAST_WIDTH : width > MAX_MERGED_RUNS ? MAX_MERGED_RUNS : width;
}

void merge_open(merge *all, const sort_plan *plan, cleat_type type, size_t capacity, const run *runs,
                size_t run_count) {
    size_t window_keys = capacity / 2 / run_count < MOST_WINDOW_KEYS ? capacity / 2 / run_count : MOST_WINDOW_KEYS;
    *all = (merge){.plan = plan,
                   .type = type,
                   .ranking = ranking_of(type, plan->reverse),
                   .window_keys = window_keys,
                   .run_count = run_count};
    size_t key_bytes = window_keys * cleat_type_size(type), index_bytes = plan->indices ? window_keys * INDEX_BYTES : 0;
    char *keys = buffer_room(&all->memory, run_count * (key_bytes + index_bytes));
    char *indices = keys + run_count * key_bytes;
    for (size_t i = 0; i < run_count; i++)
        all->windows[i] =
            (run_window){.source = runs[i], .keys = keys + i * key_bytes, .indices = indices + i * index_bytes};
}

static bool has_more(const run_window *window) {
    return window->loaded < window->source.count;
}

static void discard_loaded(const merge *all, run_window *window) {
    uint64_t first = window->discarded, count = window->loaded - first;
    if (count < DISCARDED_KEYS && has_more(window))
        return;
    size_t stored_bytes = cleat_type_size(window->source.type);
    spill_discard(&window->source.keys, first * stored_bytes, count * stored_bytes);
    if (all->plan->indices)
        spill_discard(&window->source.indices, first * INDEX_BYTES, count * INDEX_BYTES);
    window->discarded = window->loaded;
}

static void refill(const merge *all, run_window *window) {
    size_t kept = window->end - window->next;
    if (kept > all->window_keys / 2 || !has_more(window))
        return;
    const run *source = &window->source;
    size_t count = all->window_keys - kept;
    count = count < source->count - window->loaded ? count : (size_t)(source->count - window->loaded);

    size_t key_bytes = cleat_type_size(all->type), stored_bytes = cleat_type_size(source->type);
    memmove(window->keys, window->keys + window->next * key_bytes, kept * key_bytes);
    spill_read(&source->keys, window->loaded * stored_bytes, window->keys + kept * key_bytes, count * stored_bytes);
    convert_keys(window->keys + kept * key_bytes, count, source->type, all->type);
    if (all->plan->indices) {
        memmove(window->indices, window->indices + window->next * INDEX_BYTES, kept * INDEX_BYTES);
        spill_read(&source->indices, window->loaded * INDEX_BYTES, window->indices + kept * INDEX_BYTES,
                   count * INDEX_BYTES);
    }
    window->next = 0;
    window->end = kept + count;
    window->loaded += count;
    discard_loaded(all, window);
}

static uint64_t rank_at(const merge *all, const run_window *window, size_t i) {
    uint64_t word;
    load_keys(&(key_array){.type = all->type, .data.bytes = window->keys}, i, 1, &word);
    return rank_of(&all->ranking, word);
}

/* The end of the window's keys that rank below `bound`, or also at it. */
static size_t find_cut(const merge *all, const run_window *window, uint64_t bound, bool with_equals) {
    size_t low = window->next, high = window->end;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        uint64_t rank = rank_at(all, window, middle);
        if (rank < bound || (rank == bound && with_equals))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void take(const merge *all, run_window *window, size_t cut, key_batch *batch) {
    size_t key_bytes = cleat_type_size(all->type), count = cut - window->next;
    buffer_append(&batch->keys.data, window->keys + window->next * key_bytes, count * key_bytes);
    if (all->plan->indices)
        buffer_append(&batch->indices, window->indices + window->next * INDEX_BYTES, count * INDEX_BYTES);
    window->next = cut;
}

bool merge_next(merge *all, key_batch *batch) {
    run_window *end = all->windows + all->run_count, *bounding = end;
    uint64_t bound = UINT64_MAX;
    for (run_window *window = all->windows; window < end; window++) {
        refill(all, window);
        if (has_more(window) && (bounding == end || rank_at(all, window, window->end - 1) < bound)) {
            bounding = window;
            bound = rank_at(all, window, window->end - 1);
        }
    }

    batch->keys.type = all->type;
    batch->keys.data.size = batch->indices.size = 0;
    size_t sources = 0;
    /* The bounding run may have more keys that equal the bound, and those come before later runs'. */
    for (run_window *window = all->windows; window < end; window++) {
        size_t cut = find_cut(all, window, bound, window <= bounding);
        sources += cut > window->next;
        take(all, window, cut, batch);
    }
    if (sources == 0)
        buffer_free(&all->memory);
    if (sources > 1)
        sort_batch(all->plan, batch);
    if (all->plan->unique)
        drop_repeats(batch, &all->repeats);
    return sources > 0;
}
