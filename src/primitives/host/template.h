/* The loops for one element type. It is included once for each, after these are defined:
 *
 *   NAME(name)    a name of this type's own
 *   ELEMENT       the element
 *   LANE          the type of element-wise arithmetic: unsigned for integers, so that it wraps
 *   FLOAT_KEY     for floats, the signed integer of their width
 *   PARTIAL       for integers, a type that holds the sum of BLOCK_ELEMENTS products, or else uint64_t */

typedef LANE NAME(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(_Alignof(LANE)), may_alias));

/* x is the element of `out`, y that of `in`, and s the scalar. Narrow integers widen to unsigned, which may wrap. */
#define UPDATE_LOOP(name, expression)                                                                                  \
    static void NAME(name)(void *out, const void *in, size_t count, const cleat_scalars *scalar) {                     \
        enum { LANES = VECTOR_BYTES / sizeof(LANE) };                                                                  \
        LANE *to = out, lanes[LANES];                                                                                  \
        const LANE *from = in;                                                                                         \
        for (int lane = 0; lane < LANES; lane++)                                                                       \
            memcpy(&lanes[lane], scalar, sizeof(LANE));                                                                \
        size_t i = 0;                                                                                                  \
        for (; count - i >= (size_t)UNROLL * LANES; i += (size_t)UNROLL * LANES) {                                     \
            _Pragma("GCC unroll 4") for (int k = 0; k < UNROLL; k++) {                                                 \
                NAME(vector) x UNUSED = ((NAME(vector) *)(to + i))[k];                                                 \
                NAME(vector) y UNUSED = ((const NAME(vector) *)(from + i))[k];                                         \
                NAME(vector) s UNUSED = *(NAME(vector) *)lanes;                                                        \
                ((NAME(vector) *)(to + i))[k] = (expression);                                                          \
            }                                                                                                          \
        }                                                                                                              \
        for (; i < count; i++) {                                                                                       \
            __typeof__(*to + 0u) x UNUSED = to[i], y UNUSED = from[i], s UNUSED = lanes[0];                            \
            to[i] = (LANE)(expression);                                                                                \
        }                                                                                                              \
    }

// clang-format off
UPDATE_LOOP(fill, s)
UPDATE_LOOP(add, x + y)
UPDATE_LOOP(subtract, x - y)
UPDATE_LOOP(multiply, x * y)
UPDATE_LOOP(scale, x * s)
UPDATE_LOOP(multiply_add, x + y * s)
// clang-format on
#undef UPDATE_LOOP

static void NAME(copy)(void *out, const void *in, size_t count, const cleat_scalars *scalar UNUSED) {
    memmove(out, in, count * sizeof(ELEMENT));
}

#ifdef FLOAT_KEY

/* Element i goes to running sum i % SUM_LANES, whatever the vector's width; the sums are then added in pairs. */
static inline double NAME(total)(const ELEMENT *a, const ELEMENT *b, size_t count, bool is_dot) {
    double sums[SUM_LANES] = {0};
    size_t i = 0;
    for (; count - i >= SUM_LANES; i += SUM_LANES) {
#pragma GCC unroll 32
        for (size_t lane = 0; lane < SUM_LANES; lane++)
            sums[lane] += is_dot ? (double)a[i + lane] * b[i + lane] : a[i + lane];
    }
    for (size_t lane = 0; i < count; i++, lane++)
        sums[lane] += is_dot ? (double)a[i] * b[i] : a[i];
    for (size_t half = SUM_LANES / 2; half; half /= 2)
        for (size_t lane = 0; lane < half; lane++)
            sums[lane] += sums[lane + half];
    return sums[0];
}

/* Integers that order as the floats do, with NaNs at both ends. It is its own inverse. */
static inline FLOAT_KEY NAME(flip)(FLOAT_KEY bits) {
    const FLOAT_KEY magnitude = (FLOAT_KEY)(UINT64_MAX >> (65 - 8 * sizeof bits));
    return bits ^ (bits < 0 ? magnitude : 0);
}

typedef FLOAT_KEY NAME(key) __attribute__((may_alias));

#else

static inline uint64_t NAME(total)(const ELEMENT *a, const ELEMENT *b, size_t count, bool is_dot) {
    uint64_t total = 0;
    for (size_t start = 0; start < count; start += BLOCK_ELEMENTS) {
        size_t end = cleat_min(count, start + BLOCK_ELEMENTS);
        PARTIAL sum = 0;
        for (size_t i = start; i < end; i++)
            sum += is_dot ? (PARTIAL)a[i] * (PARTIAL)b[i] : (PARTIAL)a[i];
        total += (uint64_t)sum;
    }
    return total;
}

typedef ELEMENT NAME(key);

static inline ELEMENT NAME(flip)(ELEMENT element) {
    return element;
}

#endif

/* Several vectors of candidates, because a comparison and a choice take several cycles. */
static void NAME(min_max)(const void *in, const void *unused UNUSED, size_t count, void *result) {
    enum { LANES = UNROLL * (VECTOR_BYTES / sizeof(ELEMENT)) };
    const NAME(key) *bits = in;
    NAME(key) least[LANES], greatest[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        least[lane] = greatest[lane] = NAME(flip)(bits[lane < count ? lane : 0]);
    for (size_t i = LANES; i < count; i += LANES) {
        const NAME(key) *next = bits + cleat_min(i, count - LANES);
        for (size_t lane = 0; lane < LANES; lane++) {
            NAME(key) key = NAME(flip)(next[lane]);
            least[lane] = key < least[lane] ? key : least[lane];
            greatest[lane] = key > greatest[lane] ? key : greatest[lane];
        }
    }
    NAME(key) low = least[0], high = greatest[0];
    for (size_t lane = 0; lane < LANES; lane++) {
        low = least[lane] < low ? least[lane] : low;
        high = greatest[lane] > high ? greatest[lane] : high;
    }
    ELEMENT ends[2];
    memcpy(ends, (NAME(key)[]){NAME(flip)(low), NAME(flip)(high)}, sizeof ends);
#ifdef FLOAT_KEY
    if (isnan(ends[0]) || isnan(ends[1]))
        ends[0] = ends[1] = NAN;
#endif
    memcpy(result, ends, sizeof ends);
}

static void NAME(sum)(const void *in, const void *unused UNUSED, size_t count, void *result) {
    __auto_type total = NAME(total)(in, in, count, false);
    memcpy(result, &total, sizeof total);
}

static void NAME(dot)(const void *a, const void *b, size_t count, void *result) {
    __auto_type total = NAME(total)(a, b, count, true);
    memcpy(result, &total, sizeof total);
}

#include "primitives/host/scan_template.h"

static const cleat_loops NAME(loops) = {
    .element_bytes = sizeof(ELEMENT),
    .update = {NAME(fill), NAME(copy), NAME(add), NAME(subtract), NAME(multiply), NAME(scale), NAME(multiply_add)},
    .sum = NAME(sum),
    .dot = NAME(dot),
    .min_max = NAME(min_max),
    .scan = {[CLEAT_SUM] = NAME(scan_sum), [CLEAT_MIN] = NAME(scan_min), [CLEAT_MAX] = NAME(scan_max)},
};

#undef NAME
#undef ELEMENT
#undef LANE
#undef FLOAT_KEY
#undef PARTIAL
