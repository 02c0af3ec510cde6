/* The native methods of cleat.mem.Bulk. A scalar travels as the bits of a long. */
#include "glue.h"

/* As in Bulk.java. */
enum { FILL, COPY, ADD, SUBTRACT, MULTIPLY, SCALE, MULTIPLY_ADD };
enum { SUM, DOT, MIN, MAX };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow scalar must be the first bytes of its long");

static cleat_status update(jint operation, void *out, const void *in, jlong scalar, size_t count, cleat_type type) {
    switch (operation) {
    case FILL:
        return cleat_array_fill(out, &scalar, count, type);
    case COPY:
        return cleat_array_copy(out, in, count, type);
    case ADD:
        return cleat_array_add(out, in, count, type);
    case SUBTRACT:
        return cleat_array_subtract(out, in, count, type);
    case MULTIPLY:
        return cleat_array_multiply(out, in, count, type);
    case SCALE:
        return cleat_array_scale(out, &scalar, count, type);
    default:
        return cleat_array_multiply_add(out, in, &scalar, count, type);
    }
}

static cleat_status reduce(jint operation, const void *a, const void *b, size_t count, cleat_type type, jlong *result) {
    switch (operation) {
    case SUM:
        return cleat_array_sum(a, count, type, result);
    case DOT:
        return cleat_array_dot(a, b, count, type, result);
    case MIN:
        return cleat_array_min_max(a, count, type, result, NULL);
    default:
        return cleat_array_min_max(a, count, type, NULL, result);
    }
}

NATIVE(void, mem_Bulk_nativeUpdate, jint operation, jlong out, jlong in, jlong scalar, jlong count, jint type) {
    glue_check(env, update(operation, glue_pointer(out), glue_pointer(in), scalar, (size_t)count, (cleat_type)type));
}

NATIVE(jlong, mem_Bulk_nativeReduce, jint operation, jlong a, jlong b, jlong count, jint type) {
    jlong result = 0;
    glue_check(env, reduce(operation, glue_pointer(a), glue_pointer(b), (size_t)count, (cleat_type)type, &result));
    return result;
}
