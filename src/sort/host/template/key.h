/* One key of KEY_BITS bits. Each header of this folder is compiled once for each width, and instruction set. */
#ifndef CLEAT_SORT_HOST_TEMPLATE_KEY_H
#define CLEAT_SORT_HOST_TEMPLATE_KEY_H

#include <string.h>

#include "sort/host/kernels.h"

#define INLINE   static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))

/* For a loop of at most 16 turns, whose bounds are constant after inlining. Sanitizers would check every copy. */
#if defined(__SANITIZE_ADDRESS__) || !defined(__OPTIMIZE__)
#define UNROLLED
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

#define PASTE(a, b, c)         a##b##c
#define INTEGER_OF(kind, bits) PASTE(kind, bits, _t)

/* The caller's array may be one of floats. */
typedef INTEGER_OF(int, KEY_BITS) __attribute__((may_alias)) key;
typedef INTEGER_OF(uint, KEY_BITS) ukey;

enum { LINE_KEYS = 64 / sizeof(key) };

INLINE void prefetch(const key *keys, size_t count) {
    UNROLLED
    for (size_t i = 0; i < count; i += LINE_KEYS)
        __builtin_prefetch(keys + i);
}

INLINE key min_key(key a, key b) {
    return a < b ? a : b;
}

INLINE key max_key(key a, key b) {
    return a < b ? b : a;
}

INLINE key rank_of(key bits, key_order order) {
    ukey flips = ((ukey)(bits >> (KEY_BITS - 1)) & (ukey)order.negative_flip) ^ (ukey)order.flip;
    return (key)(((ukey)bits ^ flips) - (ukey)order.rotation);
}

INLINE key key_of(key rank, key_order order) {
    key bits = (key)(((ukey)rank + (ukey)order.rotation) ^ (ukey)order.flip);
    return (key)(bits ^ (bits >> (KEY_BITS - 1) & (key)order.negative_flip));
}

#endif
