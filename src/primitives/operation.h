/* What a scan or a reduction is asked to do, and the facts about it that the host and a device share. */
#ifndef CLEAT_PRIMITIVES_OPERATION_H
#define CLEAT_PRIMITIVES_OPERATION_H

#include <stdbool.h>

#include <cleat/scan.h>

typedef struct cleat_scan_request {
    size_t count;
    cleat_type type;
    cleat_operation operation;
    bool exclusive;
} cleat_scan_request;

static inline bool cleat_is_float(cleat_type type) {
    return type == CLEAT_F32 || type == CLEAT_F64;
}

/* The next three give the bits of an element. */

static inline uint64_t cleat_every_bit(cleat_type type) {
    return UINT64_MAX >> (64 - 8 * cleat_type_size(type));
}

/* 0 for an unsigned type. */
static inline uint64_t cleat_sign_bit(cleat_type type) {
    bool is_unsigned = type == CLEAT_U8 || type == CLEAT_U16 || type == CLEAT_U32 || type == CLEAT_U64;
    return is_unsigned ? 0 : cleat_every_bit(type) / 2 + 1;
}

/* The operation over no elements. */
static inline uint64_t cleat_identity_bits(cleat_type type, cleat_operation operation) {
    uint64_t infinity = type == CLEAT_F32 ? 0x7f800000 : type == CLEAT_F64 ? 0x7ff0000000000000 : 0;
    if (operation == CLEAT_SUM)
        return 0;
    if (operation == CLEAT_MAX)
        return cleat_sign_bit(type) | infinity;
    return infinity ? infinity : cleat_every_bit(type) ^ cleat_sign_bit(type);
}

static inline size_t cleat_result_bytes(cleat_type type, cleat_operation operation) {
    return operation == CLEAT_SUM ? sizeof(uint64_t) : cleat_type_size(type);
}

#endif
