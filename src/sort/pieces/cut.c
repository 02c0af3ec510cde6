/* A binary search for the rank of the last wanted key. Each run keeps the range of its keys whose ranks are still in
 * question, so the searches within the runs get shorter as it goes. */
#include "sort/pieces/cut.h"

#include "base/arithmetic.h"
#include "sort/host/order.h"

typedef struct ranked_keys {
    const void *keys;
    size_t key_bytes;
    key_order order;
} ranked_keys;

/* Unsigned, and the greatest for every NaN. */
static uint64_t rank_at(const ranked_keys *all, size_t i) {
    uint64_t bits = all->key_bytes == 1   ? ((const uint8_t *)all->keys)[i]
                    : all->key_bytes == 2 ? ((const uint16_t *)all->keys)[i]
                    : all->key_bytes == 4 ? ((const uint32_t *)all->keys)[i]
                                          : ((const uint64_t *)all->keys)[i];
    const key_order *order = &all->order;
    uint64_t sign = (uint64_t)1 << (8 * all->key_bytes - 1);
    uint64_t magnitude = bits & order->negative_flip, infinity = order->negative_flip ^ order->rotation;
    return magnitude > infinity ? UINT64_MAX : bits ^ (bits & sign ? order->negative_flip : 0) ^ order->flip ^ sign;
}

static size_t first_above(const ranked_keys *all, size_t low, size_t high, uint64_t rank) {
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (rank_at(all, middle) <= rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void cleat_cut_runs(const void *keys, cleat_type type, bool descending, cleat_run *runs, size_t run_count,
                    size_t wanted) {
    ranked_keys all = {keys, cleat_type_size(type), order_of(type, cleat_type_size(type), descending)};
    cleat_run *end = runs + run_count;
    for (cleat_run *run = runs; run < end; run++) {
        run->cut = run->next;
        run->above = run->next + cleat_min(run->end - run->next, wanted);
    }

    /* Keys before `cut` rank below `low`, and are all wanted. None from `above` on is. */
    for (uint64_t low = 0, high = UINT64_MAX; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        size_t found = 0;
        for (cleat_run *run = runs; run < end; run++) {
            run->trial = first_above(&all, run->cut, run->above, middle);
            found += run->trial - run->cut;
        }
        bool enough = found >= wanted;
        for (cleat_run *run = runs; run < end; run++)
            *(enough ? &run->above : &run->cut) = run->trial;
        if (enough) {
            high = middle;
        } else {
            low = middle + 1;
            wanted -= found;
        }
    }

    for (cleat_run *run = runs; run < end; run++) {
        size_t equal = cleat_min(run->above - run->cut, wanted);
        run->cut += equal;
        wanted -= equal;
    }
}
