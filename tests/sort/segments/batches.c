#include "sort/segments/batches.h"

#include <stdlib.h>
#include <string.h>

#include "support/test.h"

enum { OUTSIDE_KEYS = 3 };

static size_t length_of(length_mix mix, size_t index, size_t count, uint64_t random) {
    size_t any_bits = (random >> 40) % (size_t)(63 - __builtin_clzll(count));
    switch (mix) {
    case LENGTHS_AT_BORDERS:
        return ((size_t)1 << index / 3) + index % 3 - 1;
    case LENGTHS_ANY:
        return random % ((size_t)1 << any_bits);
    case LENGTHS_ONE_HUGE:
        return index == 5 ? count * 7 / 8 : random % 41;
    case LENGTHS_NEARLY_ALL_EMPTY:
        return random % 300 ? 0 : count / 20;
    default:
        return random % 41;
    }
}

batch make_batch(size_t count, cleat_type type, length_mix mix, uint64_t seed) {
    static const cleat_type OFFSET_TYPES[] = {CLEAT_I32, CLEAT_U32, CLEAT_I64, CLEAT_U64};
    batch made = {.type = type, .seed = seed, .count = count};
    uint64_t choice = next_random(&seed);
    made.flags = choice % 2 ? CLEAT_DESCENDING : 0;
    made.offset_type = OFFSET_TYPES[choice / 2 % 4];

    size_t room = count + 100000, last = count - OUTSIDE_KEYS;
    made.bounds = malloc(room * sizeof *made.bounds);
    for (made.bounds[0] = OUTSIDE_KEYS; made.bounds[made.segments] < last && made.segments + 1 < room;
         made.segments++) {
        size_t end = made.bounds[made.segments] + length_of(mix, made.segments, count, next_random(&seed));
        made.bounds[made.segments + 1] = end < last ? end : last;
    }
    made.offsets = malloc((made.segments + 1) * cleat_type_size(made.offset_type));
    for (size_t i = 0; i <= made.segments; i++)
        set_offset(&made, i, (int64_t)made.bounds[i]);

    size_t bytes = count * cleat_type_size(type);
    made.input = malloc(bytes);
    fill_keys(made.input, count, type, choice / 8 % 2 ? KEYS_RANDOM_BITS : choice / 16 % KEY_SHAPES, seed);
    made.keys = memcpy(malloc(bytes), made.input, bytes);
    return made;
}

void free_batch(batch *used) {
    free(used->bounds);
    free(used->offsets);
    free(used->input);
    free(used->keys);
}

void set_offset(batch *in, size_t index, int64_t offset) {
    if (cleat_type_size(in->offset_type) == sizeof(int32_t))
        ((int32_t *)in->offsets)[index] = (int32_t)offset;
    else
        ((int64_t *)in->offsets)[index] = offset;
}

cleat_status sort_batch(cleat_engine *engine, batch *unsorted) {
    return cleat_sort_segments(engine, unsorted->keys, unsorted->count, unsorted->type, unsorted->offsets,
                               unsorted->segments, unsorted->offset_type, unsorted->flags);
}

void assert_batch_sorted(const batch *sorted) {
    size_t size = cleat_type_size(sorted->type);
    const char *input = sorted->input, *keys = sorted->keys;
    for (size_t i = 0; i < sorted->segments; i++) {
        size_t at = sorted->bounds[i] * size, count = sorted->bounds[i + 1] - sorted->bounds[i];
        const char *mismatch = sort_mismatch(input + at, keys + at, count, sorted->type, sorted->flags);
        if (mismatch)
            fail_msg("segment %zu of %zu, seed %llu: %s", i, sorted->segments, (unsigned long long)sorted->seed,
                     mismatch);
    }
    size_t end = sorted->bounds[sorted->segments] * size;
    assert_memory_equal(keys, input, sorted->bounds[0] * size);
    assert_memory_equal(keys + end, input + end, sorted->count * size - end);
}

void assert_batch_untouched(const batch *refused) {
    assert_memory_equal(refused->keys, refused->input, refused->count * cleat_type_size(refused->type));
}
