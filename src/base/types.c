#include <cleat/types.h>

static const struct {
    const char *name;
    size_t bytes;
} TYPES[] = {
    [CLEAT_I8] = {"i8", 1},   [CLEAT_U8] = {"u8", 1},   [CLEAT_I16] = {"i16", 2}, [CLEAT_U16] = {"u16", 2},
    [CLEAT_I32] = {"i32", 4}, [CLEAT_U32] = {"u32", 4}, [CLEAT_I64] = {"i64", 8}, [CLEAT_U64] = {"u64", 8},
    [CLEAT_F32] = {"f32", 4}, [CLEAT_F64] = {"f64", 8},
};

enum { TYPE_COUNT = sizeof TYPES / sizeof *TYPES };

size_t cleat_type_size(cleat_type type) {
    return (unsigned)type < TYPE_COUNT ? TYPES[type].bytes : 0;
}

const char *cleat_type_name(cleat_type type) {
    return (unsigned)type < TYPE_COUNT ? TYPES[type].name : NULL;
}

const char *cleat_version(void) {
    return CLEAT_VERSION;
}
