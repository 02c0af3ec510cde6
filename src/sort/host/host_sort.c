#include "sort/host/host_sort.h"

#include "sort/host/kernels.h"

static const wide_kernels *wide_kernels_for(size_t key_bytes, cleat_isa isa) {
    static const wide_kernels *const KERNELS[][2] = {
        [CLEAT_ISA_PORTABLE] = {&cleat_sort_portable_32, &cleat_sort_portable_64},
#ifdef __x86_64__
        [CLEAT_ISA_AVX2] = {&cleat_sort_avx2_32, &cleat_sort_avx2_64},
        [CLEAT_ISA_AVX512] = {&cleat_sort_avx512_32, &cleat_sort_avx512_64},
#endif
    };
    return KERNELS[isa][key_bytes == sizeof(int64_t)];
}

static const narrow_kernels *narrow_kernels_for(size_t key_bytes) {
    return key_bytes == 1 ? &cleat_sort_counting_8 : &cleat_sort_counting_16;
}

bool cleat_host_sort_if_monotonic(void *keys, size_t count, cleat_type type, bool descending, cleat_isa isa) {
    if (count < 2)
        return true;
    size_t key_bytes = cleat_type_size(type);
    key_order order = order_of(type, key_bytes, descending);
    return key_bytes < sizeof(int32_t) ? narrow_kernels_for(key_bytes)->finish_run(keys, count, &order)
                                       : wide_kernels_for(key_bytes, isa)->finish_run(keys, count, &order);
}

void cleat_host_sort(void *keys, size_t count, cleat_type type, bool descending, cleat_isa isa, unsigned threads) {
    if (count < 2)
        return;
    size_t key_bytes = cleat_type_size(type);
    key_order order = order_of(type, key_bytes, descending);
    const wide_kernels *wide = wide_kernels_for(key_bytes, isa);
    if (key_bytes < sizeof(int32_t)) {
        const narrow_kernels *narrow = narrow_kernels_for(key_bytes);
        if (!narrow->finish_run(keys, count, &order))
            narrow->sort(keys, count, &order, wide, threads);
    } else if (!wide->finish_run(keys, count, &order)) {
        key_range range = whole_range(count, key_bytes, &order);
        cleat_sort_in_parallel(wide, keys, &range, &order, threads);
    }
}
