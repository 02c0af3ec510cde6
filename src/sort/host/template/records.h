/* How the stable sort ranks a key, and moves the value beside it. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_RECORDS_H
#define CLEAT_SORT_HOST_TEMPLATE_RECORDS_H

#include "sort/host/stable_kernels.h"
#include "sort/host/template/key.h"

/* The compiler makes a copy of each loop for integers. */
INLINE key stable_rank(key bits, key_order order) {
    if (KEY_BITS < 32 || !order.negative_flip)
        return (key)(bits ^ (key)order.flip);
    return min_key(rank_of(bits, order), (key)nan_rank(order));
}

INLINE uint32_t cell_of(key rank, grid cells) {
    return (uint32_t)((ukey)((ukey)rank - (ukey)cells.low) >> cells.shift);
}

/* Several extremes are kept side by side, since each comparison must wait for the one before. */
static rank_bounds find_bounds(const void *array, size_t count, const key_order *order) {
    enum { WAYS = 2 * LINE_KEYS, AHEAD_KEYS = 16 * WAYS };
    const key *keys = array;
    key_order held = *order;
    key low = stable_rank(keys[0], held);
    key high = low;
    size_t done = 0;
    if (count >= 4 * WAYS) {
        key lows[WAYS];
        key highs[WAYS];
        for (size_t i = 0; i < WAYS; i++)
            lows[i] = highs[i] = low;
        for (; done + WAYS <= count; done += WAYS) {
            prefetch(keys + cleat_min(done + AHEAD_KEYS, count - WAYS), WAYS);
#pragma GCC unroll 1
            for (size_t i = 0; i < WAYS; i++) {
                lows[i] = min_key(lows[i], stable_rank(keys[done + i], held));
                highs[i] = max_key(highs[i], stable_rank(keys[done + i], held));
            }
        }
        for (size_t i = 0; i < WAYS; i++) {
            low = min_key(low, lows[i]);
            high = max_key(high, highs[i]);
        }
    }
    for (; done < count; done++) {
        low = min_key(low, stable_rank(keys[done], held));
        high = max_key(high, stable_rank(keys[done], held));
    }
    return (rank_bounds){low, high};
}

/* A column's items of `bytes` from number `first` on. If it is `numbered`, each item is its own number. */
typedef struct column_reader {
    const char *items;
    size_t first, bytes;
    bool numbered;
} column_reader;

INLINE void read_item(char *to, column_reader from, size_t index) {
    if (!from.numbered)
        memcpy(to, from.items + (from.first + index) * from.bytes, from.bytes);
    else if (from.bytes == sizeof(uint32_t))
        memcpy(to, &(uint32_t){(uint32_t)(from.first + index)}, sizeof(uint32_t));
    else
        memcpy(to, &(uint64_t){from.first + index}, sizeof(uint64_t));
}

/* Calls loop(reader, ...), with a reader whose size is constant for the usual values. */
#define WITH_VALUES(loop, values, first, bytes, ...)                                                                   \
    (!(values) && (bytes) == 4 ? loop((column_reader){NULL, first, 4, true}, __VA_ARGS__)                              \
     : !(values)               ? loop((column_reader){NULL, first, 8, true}, __VA_ARGS__)                              \
     : (bytes) == 4            ? loop((column_reader){values, first, 4, false}, __VA_ARGS__)                           \
     : (bytes) == 8            ? loop((column_reader){values, first, 8, false}, __VA_ARGS__)                           \
     : (bytes) == 16           ? loop((column_reader){values, first, 16, false}, __VA_ARGS__)                          \
                               : loop((column_reader){values, first, bytes, false}, __VA_ARGS__))

#endif
