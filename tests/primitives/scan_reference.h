/* Scans and reductions from left to right in long double or 64 bits, which the real ones are compared with. */
#ifndef CLEAT_TESTS_PRIMITIVES_SCAN_REFERENCE_H
#define CLEAT_TESTS_PRIMITIVES_SCAN_REFERENCE_H

#include <stdbool.h>

#include <cleat/cleat.h>

typedef struct scan_case {
    size_t count;
    cleat_type type;
    cleat_operation operation;
    unsigned flags;
    uint64_t seed;
    bool adds_as_floats; /* the device has no doubles */
} scan_case;

/* Elements whose running result keeps changing. They are aligned, and the caller frees them. */
void *elements_for(scan_case test);

/* Each fails the test at the first difference. A sum of floats may be off by what its additions can round away. */
void assert_scanned(scan_case test, const void *in, const void *out);
void assert_reduced(scan_case test, const void *in, const void *result);

#endif
