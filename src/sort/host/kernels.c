/* Finds the tables that the build has made of template/. */
#include "sort/host/kernels.h"

#include "sort/host/stable_kernels.h"

#if defined(__x86_64__)
#define EACH_ISA(X) X(PORTABLE, portable) X(AVX2, avx2) X(AVX512, avx512)
#elif defined(__aarch64__)
#define EACH_ISA(X) X(PORTABLE, portable) X(NEON, neon)
#else
#define EACH_ISA(X) X(PORTABLE, portable)
#endif

#define DECLARE(isa, name)                                                                                             \
    extern const wide_kernels cleat_sort_##name##_32, cleat_sort_##name##_64;                                          \
    extern const stable_kernels cleat_sort_stable_##name##_32, cleat_sort_stable_##name##_64;
#define WIDE_ROW(isa, name)   [CLEAT_ISA_##isa] = {&cleat_sort_##name##_32, &cleat_sort_##name##_64},
#define STABLE_ROW(isa, name) [CLEAT_ISA_##isa] = {&cleat_sort_stable_##name##_32, &cleat_sort_stable_##name##_64},

EACH_ISA(DECLARE)
extern const narrow_kernels cleat_sort_counting_8, cleat_sort_counting_16;
extern const stable_kernels cleat_sort_stable_narrow_8, cleat_sort_stable_narrow_16;

const narrow_kernels *cleat_narrow_kernels(size_t key_bytes) {
    return key_bytes == 1 ? &cleat_sort_counting_8 : &cleat_sort_counting_16;
}

const wide_kernels *cleat_wide_kernels(size_t key_bytes, cleat_isa isa) {
    static const wide_kernels *const TABLES[][2] = {EACH_ISA(WIDE_ROW)};
    return TABLES[isa][key_bytes == sizeof(int64_t)];
}

const stable_kernels *cleat_stable_kernels(size_t key_bytes, cleat_isa isa) {
    static const stable_kernels *const TABLES[][2] = {EACH_ISA(STABLE_ROW)};
    if (key_bytes < sizeof(int32_t))
        return key_bytes == 1 ? &cleat_sort_stable_narrow_8 : &cleat_sort_stable_narrow_16;
    return TABLES[isa][key_bytes == sizeof(int64_t)];
}
