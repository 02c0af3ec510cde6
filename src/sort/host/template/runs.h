/* Recognises keys that are in order already, or in the opposite order. The compiler vectorises these loops. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_RUNS_H
#define CLEAT_SORT_HOST_TEMPLATE_RUNS_H

#include "sort/host/template/key.h"

enum { GLANCE_STEPS = 8, RUN_BLOCK_KEYS = 1024 / sizeof(key), RUN_PREFETCH_KEYS = 2 * RUN_BLOCK_KEYS };

/* Whether any of the `steps` keys after the first ranks below the one before it. */
INLINE bool falls(const key *keys, size_t steps, key_order order) {
    key fell = 0;
    for (size_t i = 0; i < steps; i++)
        fell |= (key)(rank_of(keys[i + 1], order) < rank_of(keys[i], order) ? -1 : 0);
    return fell;
}

INLINE bool changes(const key *keys, size_t steps) {
    key first = keys[0];
    key differences = 0;
    for (size_t i = 0; i < steps; i++)
        differences |= (key)(keys[i + 1] ^ first);
    return differences;
}

static bool never_falls(const key *keys, size_t count, key_order order) {
    bool ends_match = keys[0] == keys[count - 1];
    for (size_t done = 0; done + 1 < count; done += RUN_BLOCK_KEYS) {
        size_t steps = cleat_min(RUN_BLOCK_KEYS, count - 1 - done);
        if (count - done > RUN_PREFETCH_KEYS + RUN_BLOCK_KEYS)
            prefetch(keys + done + RUN_PREFETCH_KEYS, RUN_BLOCK_KEYS);
        if (ends_match            ? changes(keys + done, steps)
            : order.negative_flip ? falls(keys + done, steps, order)
                                  : falls(keys + done, steps, (key_order){.flip = order.flip}))
            return false;
    }
    return true;
}

static void swap_mirrored(key *restrict front, key *restrict back, size_t count) {
    size_t done = 0;
#if KEY_BITS == 8
    /* Baseline x86-64 has no vector shuffle of bytes. */
    for (uint64_t words[2]; done + 8 <= count; done += 8) {
        key *mirror = back + count - done - 8;
        memcpy(&words[0], front + done, 8);
        memcpy(&words[1], mirror, 8);
        memcpy(front + done, &(uint64_t){__builtin_bswap64(words[1])}, 8);
        memcpy(mirror, &(uint64_t){__builtin_bswap64(words[0])}, 8);
    }
#endif
    for (; done < count; done++) {
        key held = front[done];
        front[done] = back[count - 1 - done];
        back[count - 1 - done] = held;
    }
}

static bool finish_run(void *array, size_t count, const key_order *order) {
    key *keys = array;
    /* Its ranks are the complements of those of `order`. */
    key_order opposite = {order->negative_flip, ~order->flip, -order->rotation};
    /* Most inputs leave here, without a branch that is hard to predict. */
    if (count > GLANCE_STEPS && falls(keys, GLANCE_STEPS, *order) + falls(keys, GLANCE_STEPS, opposite) == 2)
        return false;
    if (rank_of(keys[0], *order) <= rank_of(keys[count - 1], *order))
        return never_falls(keys, count, *order);
    if (!never_falls(keys, count, opposite))
        return false;
    swap_mirrored(keys, keys + count - count / 2, count / 2);
    return true;
}

#endif
