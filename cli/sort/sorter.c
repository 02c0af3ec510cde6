#include "sort/sorter.h"

#include <limits.h>
#include <string.h>

#include "numbers/float_layout.h"

/* Integers whose order would change if a later line made floats of them all: "-0" would come before 0, and large
 * ones could become equal. They wait unsorted, in the place of their run, until the type is known. */
typedef struct doubt {
    size_t run_index;
    uint64_t first_index;
    spill_extent negative_zeros;
} doubt;

static run *runs_of(const sorter *all) {
    return (run *)all->runs.bytes;
}

static size_t run_count(const sorter *all) {
    return all->runs.size / sizeof(run);
}

void sorter_begin(sorter *all, cleat_type type, bool may_widen, uint64_t expected_keys) {
    all->batch.keys.type = type;
    all->may_widen = may_widen;
    all->capacity = batch_capacity(&all->plan, may_widen ? sizeof(uint64_t) : cleat_type_size(type));
    size_t first_keys = expected_keys < all->capacity ? (size_t)expected_keys : all->capacity;
    buffer_room(&all->batch.keys.data, first_keys * cleat_type_size(type));
}

void sorter_note_negative_zero(sorter *all, size_t place) {
    buffer *bits = &all->negative_zeros;
    size_t more = place / CHAR_BIT + 1 - bits->size;
    memset(buffer_room(bits, more), 0, more);
    bits->size += more;
    bits->bytes[place / CHAR_BIT] |= (char)(1U << place % CHAR_BIT);
}

static void restore_negative_zeros(sorter *all) {
    const buffer *bits = &all->negative_zeros;
    uint64_t *keys = (uint64_t *)all->batch.keys.data.bytes;
    for (size_t i = 0; all->batch.keys.type == CLEAT_F64 && i < bits->size * CHAR_BIT; i++)
        if ((unsigned char)bits->bytes[i / CHAR_BIT] >> i % CHAR_BIT & 1)
            keys[i] = sign_bit(float_layout_of(CLEAT_F64));
}

static void sort_input(sorter *all, uint64_t first_index) {
    restore_negative_zeros(all);
    if (all->plan.indices)
        number_batch(&all->batch, first_index);
    sort_batch(&all->plan, &all->batch);
    if (all->plan.unique)
        drop_repeats(&all->batch, &(repeat_filter){0});
}

/* Leaves the batch empty. */
static run save_batch(sorter *all) {
    key_batch *batch = &all->batch;
    run saved = run_create(&all->plan, &all->store, batch->keys.type, key_count(&batch->keys));
    run_append(&saved, batch);
    batch->keys.data.size = batch->indices.size = all->negative_zeros.size = 0;
    return saved;
}

static bool is_doubtful(const sorter *all) {
    cleat_type type = all->batch.keys.type;
    return all->may_widen && type != CLEAT_F64 &&
           (all->negative_zeros.size || (all->plan.indices && cleat_type_size(type) == sizeof(uint64_t)));
}

static void spill_batch(sorter *all) {
    uint64_t first_index = all->spilled_keys;
    all->spilled_keys += key_count(&all->batch.keys);
    if (is_doubtful(all)) {
        doubt later = {run_count(all), first_index, spill_reserve(&all->store, all->negative_zeros.size)};
        spill_write(&later.negative_zeros, 0, all->negative_zeros.bytes, all->negative_zeros.size);
        buffer_append(&all->doubts, &later, sizeof later);
    } else {
        sort_input(all, first_index);
    }
    run saved = save_batch(all);
    buffer_append(&all->runs, &saved, sizeof saved);
}

size_t sorter_room(sorter *all) {
    if (key_count(&all->batch.keys) == all->capacity)
        spill_batch(all);
    return all->capacity - key_count(&all->batch.keys);
}

uint64_t sorter_key_count(const sorter *all) {
    return all->spilled_keys + key_count(&all->batch.keys);
}

static void load_extent(const spill_extent *extent, buffer *to) {
    spill_read(extent, 0, buffer_room(to, extent->bytes), extent->bytes);
    spill_discard(extent, 0, extent->bytes);
    to->size = extent->bytes;
}

static void settle_doubt(sorter *all, const doubt *waiting) {
    key_array *keys = &all->batch.keys;
    run *unsorted = &runs_of(all)[waiting->run_index];
    cleat_type type = keys->type;
    keys->type = unsorted->type;
    load_extent(&unsorted->keys, &keys->data);
    load_extent(&waiting->negative_zeros, &all->negative_zeros);
    change_key_type(keys, type);
    sort_input(all, waiting->first_index);
    *unsorted = save_batch(all);
}

static run merge_to_run(sorter *all, const run *runs, size_t count) {
    uint64_t most_keys = 0;
    for (size_t i = 0; i < count; i++)
        most_keys += runs[i].count;
    run merged = run_create(&all->plan, &all->store, all->batch.keys.type, most_keys);
    merge_open(&all->last_merge, &all->plan, merged.type, all->capacity, runs, count);
    while (merge_next(&all->last_merge, &all->batch))
        run_append(&merged, &all->batch);
    return merged;
}

/* Merges neighbours, which keeps equal keys in order, and no more of them than it takes to leave `most`. */
static void reduce_runs(sorter *all, size_t most) {
    size_t width = merge_width(all->capacity);
    run *runs = runs_of(all);
    for (size_t count = run_count(all); count > most; count = run_count(all)) {
        size_t kept = 0;
        for (size_t next = 0, group; next < count; next += group) {
            size_t left = count - next;
            group = kept + left > most ? kept + left - most + 1 : 1;
            group = group < width ? group : width;
            group = group < left ? group : left;
            runs[kept++] = group == 1 ? runs[next] : merge_to_run(all, &runs[next], group);
        }
        all->runs.size = kept * sizeof(run);
    }
}

void sorter_finish(sorter *all) {
    all->may_widen = false;
    if (run_count(all) == 0) {
        sort_input(all, 0);
        return;
    }
    if (all->batch.keys.data.size)
        spill_batch(all);
    for (size_t i = 0; i < all->doubts.size / sizeof(doubt); i++)
        settle_doubt(all, (const doubt *)all->doubts.bytes + i);
    all->first_runs = run_count(all);
    batch_free(&all->batch);
    reduce_runs(all, merge_width(all->capacity));
}

uint64_t sorter_count_results(sorter *all) {
    if (run_count(all) == 0)
        return key_count(&all->batch.keys);
    if (!all->plan.unique)
        return all->spilled_keys;
    /* Even a lone run is merged, as widening may have made its keys equal. */
    runs_of(all)[0] = merge_to_run(all, runs_of(all), run_count(all));
    all->runs.size = sizeof(run);
    return runs_of(all)[0].count;
}

key_batch *sorter_next(sorter *all) {
    bool is_first = !all->is_draining;
    all->is_draining = true;
    if (is_first && run_count(all))
        merge_open(&all->last_merge, &all->plan, all->batch.keys.type, all->capacity, runs_of(all), run_count(all));
    if (run_count(all) ? merge_next(&all->last_merge, &all->batch) : is_first)
        return &all->batch;
    batch_free(&all->batch);
    buffer_free(&all->negative_zeros);
    buffer_free(&all->runs);
    buffer_free(&all->doubts);
    return NULL;
}
