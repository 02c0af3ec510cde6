#include "primitives/scan_reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "primitives/elements.h"
#include "support/keys.h"
#include "support/test.h"

/* The operation over some elements: `bits` for integers, and else `real`. */
typedef struct running {
    uint64_t bits;
    long double real, magnitudes;
    size_t count;
} running;

static running over_nothing(scan_case test) {
    uint64_t greatest = UINT64_MAX >> (64 - 8 * cleat_type_size(test.type) + is_signed(test.type));
    if (test.operation == CLEAT_MIN)
        return (running){.bits = greatest, .real = INFINITY};
    if (test.operation == CLEAT_MAX)
        return (running){.bits = is_signed(test.type) ? ~greatest : 0, .real = -INFINITY};
    return (running){0};
}

static void take(running *so_far, scan_case test, const void *in, size_t index) {
    so_far->count++;
    if (!is_real(test.type)) {
        uint64_t next = integer_at(in, index, test.type);
        bool is_less = is_signed(test.type) ? (int64_t)next < (int64_t)so_far->bits : next < so_far->bits;
        if (test.operation == CLEAT_SUM)
            so_far->bits += next;
        else if (is_less == (test.operation == CLEAT_MIN))
            so_far->bits = next;
        return;
    }
    long double next = real_at(in, index, test.type);
    bool is_less = next < so_far->real || (next == so_far->real && signbit(next));
    if (test.operation == CLEAT_SUM) {
        so_far->real += next;
        so_far->magnitudes += fabsl(next);
    } else if (!isnan(so_far->real) && (isnan(next) || is_less == (test.operation == CLEAT_MIN))) {
        so_far->real = next;
    }
}

/* `as` is the type in which the result is stored. */
static bool agrees(running expected, scan_case test, const void *array, size_t index, cleat_type as) {
    if (!is_real(as))
        return integer_at(array, index, as) == widened(expected.bits, as);
    long double actual = real_at(array, index, as);
    if (isnan(expected.real))
        return isnan(actual);
    if (test.operation != CLEAT_SUM || isinf(expected.real) || expected.magnitudes == 0)
        return actual == expected.real && !signbit(actual) == !signbit(expected.real);
    /* Rounding errors cancel in part, so this is far more than they come to, and far less than an element. */
    long double per_addition = test.adds_as_floats ? FLT_EPSILON : DBL_EPSILON * sqrtl(expected.count);
    return fabsl(actual - expected.real) <=
           4 * per_addition * expected.magnitudes + (as == CLEAT_F32 ? FLT_EPSILON / 2 * fabsl(expected.real) : 0);
}

static void fail_at(scan_case test, const char *what, size_t index) {
    fail_msg("%s %zu is wrong: %zu %s, operation %d, flags %u, seed %llu", what, index, test.count,
             cleat_type_name(test.type), test.operation, test.flags, (unsigned long long)test.seed);
}

void *elements_for(scan_case test) {
    static const key_shape SHAPES[] = {KEYS_RANDOM_BITS, KEYS_ASCENDING, KEYS_DESCENDING,
                                       KEYS_BELL,        KEYS_EXTREMES,  KEYS_SAWTOOTH};
    bool adds_reals = test.operation == CLEAT_SUM && is_real(test.type);
    void *elements = malloc(test.count * cleat_type_size(test.type) + 1);
    assert_non_null(elements);
    fill_keys(elements, test.count, test.type, adds_reals ? KEYS_BELL : SHAPES[test.seed % COUNT_OF(SHAPES)],
              test.seed);
    return elements;
}

void assert_scanned(scan_case test, const void *in, const void *out) {
    running so_far = over_nothing(test);
    for (size_t i = 0; i < test.count; i++) {
        running before = so_far;
        take(&so_far, test, in, i);
        if (!agrees(test.flags & CLEAT_EXCLUSIVE ? before : so_far, test, out, i, test.type))
            fail_at(test, "output", i);
    }
}

void assert_reduced(scan_case test, const void *in, const void *result) {
    running so_far = over_nothing(test);
    for (size_t i = 0; i < test.count; i++)
        take(&so_far, test, in, i);
    cleat_type as = test.operation != CLEAT_SUM ? test.type : is_real(test.type) ? CLEAT_F64 : CLEAT_U64;
    if (!agrees(so_far, test, result, 0, as))
        fail_at(test, "result", 0);
}
