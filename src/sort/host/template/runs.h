/* Recognises keys that are in order already, or in the opposite order. The compiler vectorises these loops. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_RUNS_H
#define CLEAT_SORT_HOST_TEMPLATE_RUNS_H

#include "sort/host/template/key.h"

enum { RUN_GLANCE_KEYS = 8, RUN_BLOCK_KEYS = 2048 / sizeof(key) };

/* Whether any of the `steps` keys after the first ranks below the one before it. */
INLINE bool falls(const key *keys, size_t steps, key_order order) {
    key fell = 0;
    for (size_t i = 0; i < steps; i++)
        fell |= (key)(rank_of(keys[i + 1], order) < rank_of(keys[i], order) ? -1 : 0);
    return fell;
}

static bool never_falls(const key *keys, size_t count, key_order order) {
    for (size_t done = 0, steps = RUN_GLANCE_KEYS; done + 1 < count; done += steps, steps = RUN_BLOCK_KEYS) {
        steps = min_size(steps, count - 1 - done);
        if (order.negative_flip ? falls(keys + done, steps, order)
                                : falls(keys + done, steps, (key_order){.flip = order.flip}))
            return false;
    }
    return true;
}

static void swap_mirrored(key *restrict front, key *restrict back, size_t count) {
    for (size_t i = 0; i < count; i++) {
        key held = front[i];
        front[i] = back[count - 1 - i];
        back[count - 1 - i] = held;
    }
}

static bool finish_run(void *array, size_t count, const key_order *order) {
    key *keys = array;
    if (rank_of(keys[0], *order) <= rank_of(keys[count - 1], *order))
        return never_falls(keys, count, *order);
    /* Its ranks are the complements of those of `order`. */
    key_order opposite = {order->negative_flip, ~order->flip, -order->rotation};
    if (!never_falls(keys, count, opposite))
        return false;
    swap_mirrored(keys, keys + count - count / 2, count / 2);
    return true;
}

#endif
