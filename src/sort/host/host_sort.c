#include "sort/host/host_sort.h"

#include <stdlib.h>
#include <string.h>

typedef struct order {
    cleat_type type;
    size_t bytes;
    bool descending;
} order;

static uint64_t rank_of(const void *key, const order *by) {
    uint64_t bits = 0;
    memcpy(&bits, key, by->bytes);
    uint64_t sign = (uint64_t)1 << (8 * by->bytes - 1);
    if (by->type >= CLEAT_F32) {
        if ((bits & ~sign) > (by->type == CLEAT_F32 ? 0x7f800000u : 0x7ff0000000000000u))
            return UINT64_MAX;
        bits ^= bits & sign ? sign | (sign - 1) : sign;
    } else if (by->type % 2 == 0) {
        bits ^= sign;
    }
    return by->descending ? ~bits : bits;
}

static int compare(const void *left, const void *right, void *by) {
    uint64_t a = rank_of(left, by);
    uint64_t b = rank_of(right, by);
    return (a > b) - (a < b);
}

bool cleat_host_sort_if_monotonic(void *keys, size_t count, cleat_type type, bool descending, cleat_isa isa) {
    order by = {type, cleat_type_size(type), descending};
    bool rises = false;
    bool falls = false;
    for (size_t i = 1; i < count && !(rises && falls); i++) {
        int step = compare((char *)keys + (i - 1) * by.bytes, (char *)keys + i * by.bytes, &by);
        rises |= step < 0;
        falls |= step > 0;
    }
    if (falls && !rises)
        cleat_host_sort(keys, count, type, descending, isa, 1);
    return !(rises && falls);
}

void cleat_host_sort(void *keys, size_t count, cleat_type type, bool descending, cleat_isa isa, unsigned threads) {
    (void)isa;
    (void)threads;
    order by = {type, cleat_type_size(type), descending};
    if (count > 1)
        qsort_r(keys, count, by.bytes, compare, &by);
}
