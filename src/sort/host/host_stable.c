#include "sort/host/host_stable.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "sort/host/order.h"

typedef struct entry {
    uint64_t rank, index;
} entry;

static int compare_entries(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : (a->index < b->index ? -1 : 1);
}

static entry *sorted_entries(const char *keys, size_t count, cleat_type type, bool descending) {
    size_t bytes = cleat_type_size(type);
    key_order order = order_of(type, bytes, descending);
    uint64_t sign = (uint64_t)1 << (8 * bytes - 1);
    entry *entries = cleat_allocate_zeroed(count, sizeof(entry));
    for (size_t i = 0; entries && i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, keys + i * bytes, bytes);
        bool nan = order.negative_flip && (bits & ~sign) > (order.negative_flip ^ order.rotation);
        entries[i] = (entry){nan ? UINT64_MAX : bits ^ (bits & sign ? order.negative_flip : 0) ^ order.flip ^ sign, i};
    }
    if (entries)
        qsort(entries, count, sizeof(entry), compare_entries);
    return entries;
}

cleat_status cleat_host_argsort(const void *keys, void *indices, size_t index_bytes, size_t count, cleat_type type,
                                bool descending, cleat_isa isa, unsigned threads) {
    (void)isa, (void)threads;
    entry *entries = sorted_entries(keys, count, type, descending);
    if (!entries)
        return cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a stable sort of %zu keys", count);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)indices + i * index_bytes, &entries[i].index, index_bytes);
    free(entries);
    return CLEAT_OK;
}

static void permute(char *items, size_t bytes, const entry *entries, size_t count, char *spare) {
    for (size_t i = 0; i < count; i++)
        memcpy(spare + i * bytes, items + entries[i].index * bytes, bytes);
    memcpy(items, spare, count * bytes);
}

cleat_status cleat_host_sort_by_key(void *keys, void *payloads, size_t payload_bytes, size_t count, cleat_type type,
                                    bool descending, cleat_isa isa, unsigned threads) {
    (void)isa, (void)threads;
    if (count < 2)
        return CLEAT_OK;
    entry *entries = sorted_entries(keys, count, type, descending);
    char *spare = cleat_allocate_zeroed(count, payload_bytes > 8 ? payload_bytes : 8);
    bool enough = entries && spare;
    if (enough) {
        permute(keys, cleat_type_size(type), entries, count, spare);
        permute(payloads, payload_bytes, entries, count, spare);
    }
    free(entries);
    free(spare);
    return enough ? CLEAT_OK : cleat_fail(CLEAT_ERROR_MEMORY, "out of memory for a stable sort of %zu keys", count);
}
