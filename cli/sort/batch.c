#include "sort/batch.h"

#include <cleat/cleat.h>

#include "messages.h"
#include "options.h"

enum {
    BLOCK_KEYS = 1024,
    DEVICE_COPIES = 3, /* a device that shares the host's memory holds two beside ours */
    DRIVER_BYTES = 512 << 20
};

static size_t bytes_to_sort(const sort_plan *plan, size_t key_bytes, bool on_device) {
    size_t own = key_bytes + (plan->indices ? INDEX_BYTES : 0);
    return own * (on_device ? DEVICE_COPIES + plan->indices : plan->indices ? 2 : 1);
}

size_t batch_capacity(const sort_plan *plan, size_t key_bytes) {
    return plan->memory_bytes / bytes_to_sort(plan, key_bytes, is_named_device(plan->engine));
}

bool lacks_room_for_gpu(const sort_plan *plan, cleat_type type, uint64_t count) {
    return plan->host && DRIVER_BYTES + count * bytes_to_sort(plan, cleat_type_size(type), true) > plan->memory_bytes;
}

void number_batch(key_batch *batch, uint64_t first) {
    size_t count = key_count(&batch->keys);
    batch->indices.size = 0;
    uint64_t *indices = (uint64_t *)buffer_room(&batch->indices, count * INDEX_BYTES);
    for (size_t i = 0; i < count; i++)
        indices[i] = first + i;
    batch->indices.size = count * INDEX_BYTES;
}

void sort_batch(const sort_plan *plan, key_batch *batch) {
    key_array *keys = &batch->keys;
    size_t count = key_count(keys);
    cleat_engine *engine = lacks_room_for_gpu(plan, keys->type, count) ? plan->host : plan->engine;
    unsigned flags = plan->reverse ? CLEAT_DESCENDING : 0;
    require_ok(plan->indices ? cleat_sort_by_key(engine, keys->data.bytes, batch->indices.bytes, count, keys->type,
                                                 INDEX_BYTES, flags)
                             : cleat_sort(engine, keys->data.bytes, count, keys->type, flags));
}

void drop_repeats(key_batch *batch, repeat_filter *filter) {
    key_ranking ranking = ranking_of(batch->keys.type, false);
    uint64_t *indices = batch->indices.size ? (uint64_t *)batch->indices.bytes : NULL;
    repeat_filter last = *filter;
    size_t count = key_count(&batch->keys), kept = 0;
    for (size_t first = 0; first < count; first += BLOCK_KEYS) {
        uint64_t words[BLOCK_KEYS];
        size_t block = count - first < BLOCK_KEYS ? count - first : BLOCK_KEYS, distinct = 0;
        load_keys(&batch->keys, first, block, words);
        for (size_t i = 0; i < block; i++) {
            uint64_t rank = rank_of(&ranking, words[i]);
            words[distinct] = words[i];
            if (indices)
                indices[kept + distinct] = indices[first + i];
            distinct += rank != last.rank || !last.has_seen;
            last = (repeat_filter){true, rank};
        }
        store_keys(&batch->keys, kept, distinct, words);
        kept += distinct;
    }
    *filter = last;
    batch->keys.data.size = kept * cleat_type_size(batch->keys.type);
    batch->indices.size = indices ? kept * INDEX_BYTES : 0;
}

void batch_free(key_batch *batch) {
    buffer_free(&batch->keys.data);
    buffer_free(&batch->indices);
}
