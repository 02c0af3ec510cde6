#include "sort/host/host_sort.h"

#include "sort/host/kernels.h"

enum { TINY_BYTES = 64 };

/* For less than a vector AVX-512 needs a masked store, which holds up whatever next reads the keys beside it. */
static const wide_kernels *tiny_kernels(size_t key_bytes, cleat_isa isa) {
    return cleat_wide_kernels(key_bytes, isa == CLEAT_ISA_AVX512 ? CLEAT_ISA_AVX2 : isa);
}

bool cleat_host_sort_if_monotonic(void *keys, size_t count, cleat_type type, bool descending, cleat_isa isa) {
    if (count < 2)
        return true;
    size_t key_bytes = cleat_type_size(type);
    key_order order = order_of(type, key_bytes, descending);
    return key_bytes < sizeof(int32_t) ? cleat_narrow_kernels(key_bytes)->finish_run(keys, count, &order)
                                       : cleat_wide_kernels(key_bytes, isa)->finish_run(keys, count, &order);
}

void cleat_host_sort(void *keys, size_t count, cleat_type type, bool descending, cleat_isa isa, unsigned threads) {
    if (count < 2)
        return;
    size_t key_bytes = cleat_type_size(type);
    key_order order = order_of(type, key_bytes, descending);
    const wide_kernels *wide =
        count * key_bytes < TINY_BYTES ? tiny_kernels(key_bytes, isa) : cleat_wide_kernels(key_bytes, isa);
    if (key_bytes < sizeof(int32_t)) {
        const narrow_kernels *narrow = cleat_narrow_kernels(key_bytes);
        if (!narrow->finish_run(keys, count, &order))
            narrow->sort(keys, count, &order, wide, threads);
    } else if (count < SHARED_RANGE_MIN_KEYS) {
        wide->sort_list(keys, count, &order);
    } else if (!wide->finish_run(keys, count, &order)) {
        key_range range = whole_range(count, key_bytes, &order);
        cleat_sort_in_parallel(wide, keys, &range, &order, threads);
    }
}

void cleat_host_sort_each(void *keys, const size_t *bounds, size_t segments, cleat_type type, bool descending,
                          cleat_isa isa) {
    size_t key_bytes = cleat_type_size(type);
    key_order order = order_of(type, key_bytes, descending);
    const wide_kernels *wide = cleat_wide_kernels(key_bytes, isa);
    const wide_kernels *tiny = tiny_kernels(key_bytes, isa);
    for (size_t i = 0; i < segments; i++) {
        size_t count = bounds[i + 1] - bounds[i];
        if (count < 2)
            continue;
        char *list = (char *)keys + bounds[i] * key_bytes;
        if (key_bytes < sizeof(int32_t))
            cleat_host_sort(list, count, type, descending, isa, 1);
        else
            (count * key_bytes < TINY_BYTES ? tiny : wide)->sort_list(list, count, &order);
    }
}
