/* Every type and direction is sorted as signed integers, ascending: a key's rank is an invertible function of its bits.
 *
 *     rank = (bits ^ (bits < 0 ? negative_flip : 0) ^ flip) - rotation
 *
 * No key is ever read as a float, so NaNs keep their bits and the floating-point mode does not matter. */
#ifndef CLEAT_SORT_HOST_ORDER_H
#define CLEAT_SORT_HOST_ORDER_H

#include <stdbool.h>

#include <cleat/types.h>

typedef struct key_order {
    uint64_t negative_flip; /* floats: all but the sign, since a larger magnitude is a lower number there */
    uint64_t flip;          /* the sign for unsigned keys; then everything, to descend */
    uint64_t rotation;      /* floats: the NaNs of one sign would rank lowest, and this wraps them round to the top */
} key_order;

static inline key_order order_of(cleat_type type, size_t key_bytes, bool descending) {
    uint64_t sign = (uint64_t)1 << (8 * key_bytes - 1);
    key_order order = {.flip = descending ? sign | (sign - 1) : 0};
    if (type == CLEAT_U8 || type == CLEAT_U16 || type == CLEAT_U32 || type == CLEAT_U64)
        order.flip ^= sign;
    if (type == CLEAT_F32 || type == CLEAT_F64) {
        order.negative_flip = sign - 1;
        order.rotation = ((uint64_t)1 << (type == CLEAT_F32 ? 23 : 52)) - 1;
    }
    return order;
}

static inline bool keys_are_ranks(const key_order *order) {
    return !(order->negative_flip | order->flip);
}

#endif
