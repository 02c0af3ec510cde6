#include "sort/request.h"

#include <cleat/sort.h>

#include "base/error.h"

cleat_status cleat_sort_request_make(size_t count, cleat_type type, unsigned flags, cleat_sort_request *request) {
    size_t key_bytes = cleat_type_size(type);
    if (key_bytes == 0)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "%d is not a cleat_type", (int)type);
    if (flags & ~CLEAT_DESCENDING)
        return cleat_fail(CLEAT_ERROR_ARGUMENT, "unknown sort flags %#x", flags & ~CLEAT_DESCENDING);
    *request = (cleat_sort_request){count, type, flags & CLEAT_DESCENDING};
    return cleat_require_size("keys", count, key_bytes);
}
